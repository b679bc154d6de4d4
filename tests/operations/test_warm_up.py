import pytest

from skills.access import library
from skills.tasks.library import index_large_libraries


@pytest.fixture(autouse=True)
def just_started(monkeypatch):
    monkeypatch.setattr("skills.tasks.library.LARGE", 2)
    monkeypatch.setattr("skills.tasks.library._seen", {})


def test_only_large_libraries_are_indexed_at_the_start(editor, outsider):
    ids = {editor.write(name).pk for name in ("One", "Two")}
    outsider.write()
    library._libraries.clear()
    index_large_libraries()
    assert [set(held.index.slots) for held in library._libraries.values()] == [ids]


def test_a_library_that_grows_large_is_indexed_before_it_is_asked_for(editor):
    ids = {editor.write("One").pk}
    library._libraries.clear()
    index_large_libraries()
    for name in ("Two", "Three"):
        ids.add(editor.write(name).pk)
        index_large_libraries()
        assert [set(held.index.slots) for held in library._libraries.values()] == [ids]


def test_a_library_that_was_dropped_for_room_is_not_indexed_again_unchanged(editor):
    for name in ("One", "Two"):
        editor.write(name)
    index_large_libraries()
    library._libraries.clear()
    index_large_libraries()
    assert not library._libraries
