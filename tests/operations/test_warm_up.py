from skills.access import library
from skills.tasks.library import index_large_libraries


def test_only_large_libraries_are_indexed_at_the_start(editor, outsider, monkeypatch):
    monkeypatch.setattr("skills.tasks.library.LARGE", 2)
    ids = {editor.write(name).pk for name in ("One", "Two")}
    outsider.write()
    library._libraries.clear()
    index_large_libraries()
    assert [set(held.index.slots) for held in library._libraries.values()] == [ids]
