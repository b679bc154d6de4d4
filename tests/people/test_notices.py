import pytest
from django.contrib.auth.models import User

from cadau.workspaces.actions.members import remove_member
from cadau.workspaces.models.notice import Notice
from cadau.workspaces.models.workspace import Workspace
from skills.actions.drafts import Origin, check
from skills.actions.proposals import propose
from skills.models.proposal import Cause
from skills.pack.document import Document
from tests.people.helpers import membership


def hold(person, skill, name="Invoices <b>"):
    draft = check(Document(name, "", "A new step."), {}, Origin())
    return propose(actor=person.actor, draft=draft, skill=skill, source="manual", cause=Cause.AGENT)


def told():
    return sorted(Notice.objects.values_list("membership__user__username", flat=True))


def test_the_owner_sees_a_waiting_review_until_they_have_read_it(admin, editor, skill):
    proposal = hold(admin, skill)
    assert told() == ["editor"]
    assert 'id="unread">1<' in editor.browser.get(editor.url("skills")).text
    page = editor.browser.get(editor.url("notices")).text
    assert "“Invoices &lt;b&gt;” waits for a review, from admin." in page
    assert editor.url("proposal", proposal.pk) in page

    seen = Notice.objects.get().pk
    hold(admin, skill, "Receipts")
    editor.browser.post(editor.url("notices"), {"up_to": seen})
    assert 'id="unread">1<' in editor.browser.get(editor.url("skills")).text


@pytest.mark.parametrize("why", ["new skill", "owner left", "owner may not approve their own"])
def test_the_admins_are_told_when_no_owner_can_approve(admin, editor, viewer, skill, why):
    if why == "owner left":
        remove_member(actor=admin.actor, member=membership(editor))
    Workspace.objects.update(review_every_change=why == "owner may not approve their own")
    hold(admin if why == "owner left" else editor, None if why == "new skill" else skill)
    assert told() == ["admin"]


def test_a_burst_of_reviews_is_one_mail_in_the_owners_language(admin, editor, skill, mail, run_jobs):
    User.objects.filter(username="editor").update(email="editor@example.com")
    editor.browser.post("/accounts/language", {"language": "zh-hans"})
    first = hold(admin, skill)
    hold(admin, skill, "Receipts")
    run_jobs()

    (message,) = mail
    assert message.to == ["editor@example.com"]
    assert "http://testserver" + editor.url("proposal", first.pk) in message.body
    assert "Invoices <b>" in message.subject


def test_without_mail_nothing_is_queued(admin, skill, run_jobs, mailoutbox):
    User.objects.update(email="editor@example.com")
    hold(admin, skill)
    run_jobs()
    assert (told(), mailoutbox) == (["editor"], [])
