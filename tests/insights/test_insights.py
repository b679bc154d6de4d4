from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from conversations.actions.permissions import store_secret
from skills.access.insights import usage_report
from skills.actions.ratings import rate
from skills.actions.skills import update_skill
from skills.actions.state import set_paused
from skills.actions.trigger_tests import add_tests
from skills.actions.usage import flush_uses
from skills.actions.withdrawal import withdraw_version
from skills.models.usage import Use
from tests.conftest import BODY, NOTES


def use(skill, at, door="api", count=1):
    Use.objects.create(workspace=skill.workspace, skill=skill, version=skill.version, door=door, at=at, count=count)


def thumbs(person, skill, *given):
    for round_id, helpful in enumerate(given, 1):
        rate(actor=person.actor, versions={skill.pk: skill.version}, helpful=bool(helpful), round_id=round_id)


def troubles(person, kind):
    rows = person.api.get("/api/v1/insights/health").json()["results"]
    return [row["detail"] for row in rows if row["kind"] == kind]


def test_recalls_are_counted_by_day_source_and_version(editor, outsider, skill):
    now = timezone.now()
    use(skill, now - timedelta(days=7))
    use(skill, now - timedelta(days=6), "mcp", 3)
    use(skill := update_skill(actor=editor.actor, skill=skill, changes={"body": "1. 新。"}), now, "page", 2)
    use(outsider.write(), now)
    thumbs(editor, skill, 1, 1, 0)
    for query in ("days=7", f"days=7&skill={skill.pk}"):
        report = editor.api.get(f"/api/v1/insights?{query}").json()
        assert [day["recalls"] for day in report["days"]] == [3, 0, 0, 0, 0, 0, 2]
        assert report["sources"] == {"page": 2, "api": 0, "mcp": 3, "gateway": 0, "feed": 0}
        assert (report["recalls"], report["up"], report["down"], report["days"][-1]["new_versions"]) == (5, 2, 1, 2)
        assert (report["recalls_before"], report["skills_recalled"]) == (1, 1)
    assert [(row["name"], row["recalls"], row["up"]) for row in report["tallies"]] == [("v2", 2, 2), ("v1", 3, 0)]
    for days, bars in ((7, 2), (30, 3), (365, 2)):
        page = editor.browser.get(editor.url("skill_usage", skill.pk), {"days": days}).text
        assert (page.count('class="bar"'), page.count(">v2</text>")) == (bars, 1)


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "Asia/Kolkata", "Asia/Kathmandu", "America/Los_Angeles"])
def test_a_day_ends_at_the_readers_midnight(editor, skill, zone):
    with timezone.override(zone):
        midnight = datetime.combine(timezone.localdate(), time.min, ZoneInfo(zone)).astimezone(UTC)
        use(skill, midnight - timedelta(seconds=1))
        use(skill, midnight, count=2)
        assert [day.recalls for day in usage_report(editor.actor, {"days": 2}).days] == [1, 2]


def test_a_recall_shows_without_its_message_or_its_person(viewer, editor, skill):
    assert troubles(viewer, "unused")
    editor.api.post("/api/v1/recall", {"message": "帮我识别发票，是离职补偿的"})
    flush_uses()
    page = viewer.browser.get(viewer.url("insights"))
    assert page.context["report"].recalls == 1
    assert not troubles(viewer, "unused")
    assert "离职" not in page.text
    assert "editor" not in page.text


def test_a_drop_in_ratings_offers_the_rollback(admin, viewer, skill):
    thumbs(admin, skill, 1, 1, 1, 0)
    skill = update_skill(actor=admin.actor, skill=skill, changes={"body": "1. 新。"})
    thumbs(admin, skill, 0, 0)
    assert not troubles(admin, "ratings")
    thumbs(admin, skill, 0, 0, 1)
    assert troubles(admin, "ratings") == ["Thumbs up fell from 75% on v1 to 33% on v2."]
    link = admin.url("roll_back", skill.pk, 1)
    assert link in admin.browser.get(admin.url("health")).text
    assert link not in viewer.browser.get(viewer.url("health")).text
    withdraw_version(actor=admin.actor, skill=skill, version=1)
    assert troubles(admin, "ratings") == ["Only 33% of thumbs on v2 are up."]


def test_each_trouble_links_to_a_page_that_opens(admin, skill):
    add_tests(actor=admin.actor, skill=skill, tests=[("明天天气怎么样", True)])
    admin.write("发票识别与入账", NOTES, BODY + "\n## 使用说明\n再说一次。\n", permissions={"secrets": ["ERP_TOKEN"]})
    health = admin.browser.get(admin.url("health")).context["health"]
    assert [group.name for group in health] == ["tests", "secrets", "overlaps", "findings", "unused"]
    assert troubles(admin, "secrets") == ["It needs ERP_TOKEN."]
    for group in health:
        fix = group.troubles[0].fix
        assert admin.browser.get(admin.url(fix.page, *fix.arguments)).status_code == 200
        assert admin.browser.get(admin.url("troubles", group.name)).status_code == 200


def test_a_skills_own_page_lists_only_its_troubles_and_an_overlap_on_both(admin, skill):
    newer = admin.write("发票识别与入账", permissions={"secrets": ["ERP_TOKEN"]})
    health = [admin.browser.get(admin.url("skill_health", one.pk)).context["health"] for one in (skill, newer)]
    assert [[group.name for group in groups] for groups in health] == [
        ["overlaps", "unused"],
        ["secrets", "overlaps", "unused"],
    ]


def test_the_list_follows_a_new_test_a_stored_secret_and_an_edit(admin):
    skill = admin.write(permissions={"secrets": ["ERP_TOKEN"]})
    assert (troubles(admin, "tests"), len(troubles(admin, "secrets"))) == ([], 1)
    add_tests(actor=admin.actor, skill=skill, tests=[("帮我登记车票", True)])
    store_secret(actor=admin.actor, name="ERP_TOKEN", value="s3cr3t-erp-2030", hosts=["erp.example.com"])
    assert (troubles(admin, "tests"), troubles(admin, "secrets")) == (["1 trigger test fails."], [])
    update_skill(actor=admin.actor, skill=skill, changes={"description": "适用：“登记车票”。"})
    assert troubles(admin, "tests") == []


def test_many_tests_are_run_over_several_requests(editor, skill, monkeypatch):
    monkeypatch.setattr("skills.access.health._TESTS_AT_ONCE", 2)
    monkeypatch.setattr("skills.pages.insights.TEST_SECONDS", 0)
    add_tests(actor=editor.actor, skill=skill, tests=[(f"明天 {hour} 点下雨吗", True) for hour in range(5)])
    pages = [editor.browser.get(editor.url("health")) for _ in range(3)]
    assert [page.context["tests_left"] for page in pages] == [3, 1, 0]
    assert ["hx-get" in page.text for page in pages] == [True, True, False]
    assert "5 trigger tests fail." in pages[-1].text


def test_the_api_pages_across_the_kinds(admin):
    for name in ("订会议室", "Renew a domain", "导出报表"):
        admin.write(name, f"适用：“{name}”。\n不适用：闲聊。", permissions={"secrets": ["ERP_TOKEN"]})
    whole, paged = admin.api.get("/api/v1/insights/health").json()["results"], []
    for number in range(1, len(whole)):
        paged += admin.api.get(f"/api/v1/insights/health?page_size=2&page={number}").json()["results"]
    assert len(whole) >= 6
    assert paged == whole


def test_a_paused_skill_needs_nothing(editor, skill):
    set_paused(actor=editor.actor, skill=skill, paused=True)
    assert "Nothing needs attention" in editor.browser.get(editor.url("health")).text


@pytest.mark.parametrize("query", ["days=0", "days=367", "days=x", "skill=x"])
def test_a_bad_period_or_skill_is_refused(viewer, query):
    assert viewer.api.get(f"/api/v1/insights?{query}").status_code == 400


def test_a_second_visit_adds_todays_recalls_to_the_same_past(editor, skill):
    use(skill, timezone.now() - timedelta(days=1), count=3)
    for today in (1, 2):
        use(skill, timezone.now())
        assert [day.recalls for day in usage_report(editor.actor, {"days": 2}).days] == [3, today]
