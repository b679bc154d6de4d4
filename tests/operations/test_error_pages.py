import pytest
from django.test import Client


def check_page(response, status, words):
    assert response.status_code == status
    assert words in response.text
    assert 'href="/"' in response.text
    policy = response["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/nowhere", "/w/team/skills/999", "/w/other/skills"])
def test_what_is_missing_or_not_yours_is_not_found(viewer, outsider, path):
    check_page(viewer.browser.get(path), 404, "Not found")


def test_what_needs_a_higher_role_is_not_allowed(viewer):
    check_page(viewer.browser.get(viewer.url("new_skill")), 403, "Not allowed")


def test_opening_an_address_that_takes_only_a_form_says_what_to_do(editor, skill):
    page = editor.browser.get(editor.url("skill_state", skill.pk))
    assert (page.status_code, page["Allow"], "Go back" in page.text) == (405, "POST", True)


def test_a_form_without_its_csrf_token_says_what_to_do(db):
    check_page(Client(enforce_csrf_checks=True).post("/accounts/login/"), 403, "reload the page")


def test_a_fault_shows_its_request_id_and_nothing_of_its_cause(viewer, monkeypatch):
    def fail(*arguments):
        raise ValueError("hunter2")

    monkeypatch.setattr("cadau.workspaces.page.actor_for_member", fail)
    viewer.browser.raise_request_exception = False
    response = viewer.browser.get(viewer.url("skills"))
    check_page(response, 500, response["X-Request-Id"])
    assert "hunter2" not in response.text
