import pytest

from cadau.prepared import prepared
from skills.models.skill import Skill


def named(workspace_id, name, *, count):
    rows = Skill.objects.select_related("owner").defer("body_markdown").filter(paused=False)
    return rows.filter(workspace_id=workspace_id, name__gte=name).order_by("name")[:count]


def columns(skills):
    def plain(row):
        return row and {name: value for name, value in vars(row).items() if name != "_state"}

    return [(plain(skill), plain(skill.owner)) for skill in skills]


@pytest.mark.parametrize(("name", "count"), [("", 5), ("b", 1), ("%s' OR '1'='1", 2), ("z", 5)])
def test_a_prepared_query_gives_what_the_orm_gives(editor, outsider, django_assert_num_queries, name, count):
    for person, title in [(editor, "a"), (editor, "b"), (editor, "c"), (outsider, "d")]:
        person.write(name=title, extra={"tags": [title]})
    Skill.objects.filter(name="c").update(owner=None)
    query = prepared(named)
    for workspace in (editor.workspace, outsider.workspace):
        expected = columns(named(workspace.pk, name, count=count))
        with django_assert_num_queries(1):
            assert columns(query(workspace.pk, name, count=count)) == expected


def test_a_number_too_large_for_the_database_finds_nothing(db):
    assert prepared(named)(10**30, "", count=1) == []
