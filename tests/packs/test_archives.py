import io
import random
import stat
import tracemalloc
import zipfile
from contextlib import suppress

import pytest

from cadau.errors import Invalid, Refused, TooLarge
from skills.pack import limits
from skills.pack.uploads import read_file, read_path
from tests.packs.builders import packs_in, skill_md, write_tree, zip_of


@pytest.mark.parametrize(
    "main", ["SKILL.md", "kiln/skill.md", "repo-main/skills/kiln/Skill.MD", "kiln\\SKILL.md", "./SKILL.md"]
)
def test_wrappers_letter_case_and_backslashes_change_nothing(main):
    folder = main[: -len("SKILL.md")]
    (pack,) = packs_in(zip_of({main: skill_md(), f"{folder}evals/a.bin": b"\0\1"}))
    assert {path: file.data for path, file in pack.files.items()} == {"evals/a.bin": b"\0\1"}


def test_what_is_left_out_is_listed():
    files = {
        "README.md": "",
        "__MACOSX/a/._SKILL.md": "",
        "a/SKILL.md": skill_md(),
        "a/.DS_Store": "",
        "a/skill.md": "",
    }
    data = zip_of(files | {"a/out": "../elsewhere", "a/bad\x01name": ""}, {"a/out": stat.S_IFLNK | 0o777})
    upload = read_file("pack.zip", io.BytesIO(data))
    (pack,) = (found.load() for found in upload.skills)
    assert pack.files == {}
    for path in ("README.md", "._SKILL.md", ".DS_Store", "skill.md", "out", "bad?name"):
        assert any(note.endswith(path) for note in upload.notes + pack.notes)


def test_an_inner_skill_file_belongs_to_the_outer_skill():
    packs = packs_in(zip_of({"a/SKILL.md": skill_md("a"), "a/examples/SKILL.md": "x", "b/SKILL.md": skill_md("b")}))
    assert [(pack.document.name, list(pack.files)) for pack in packs] == [("a", ["examples/SKILL.md"]), ("b", [])]


@pytest.mark.parametrize(("path", "name"), [("窑炉/SKILL.md", "窑炉"), ("SKILL.md", "glazes")])
def test_a_missing_name_comes_from_the_folder_or_the_archive(path, name):
    (pack,) = packs_in(zip_of({path: "---\ndescription: x\n---\n"}), "glazes.skill")
    assert pack.document.name == name


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_without_the_utf8_flag_are_read(encoding):
    raw = "温度表".encode(encoding)
    stand_in = "Q" * len(raw)
    (pack,) = packs_in(zip_of({"SKILL.md": skill_md(), f"{stand_in}.md": ""}).replace(stand_in.encode(), raw))
    assert list(pack.files) == ["温度表.md"]


@pytest.mark.parametrize("path", ["../evil", "a/../../evil", "/tmp/evil", "C:\\evil", "..\\evil", "a/.. /evil"])
def test_a_path_that_escapes_is_refused_by_name(path):
    with pytest.raises(Invalid, match=r"evil.*leads out"):
        packs_in(zip_of({"SKILL.md": skill_md(), path: ""}))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILE_BYTES", 1000, r"big\.bin is 2 KiB"),
        ("MAX_UNPACKED_BYTES", 2000, r"largest is big\.bin"),
        ("MAX_FILES", 1, "2 files"),
        ("MAX_ARCHIVE_ENTRIES", 2, "more than 2 files"),
        ("MAX_DOCUMENT_BYTES", 10, r"SKILL\.md is"),
    ],
)
def test_a_pack_past_a_limit_is_refused_with_the_offender(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TooLarge, match=cause):
        packs_in(zip_of({"SKILL.md": skill_md(), "big.bin": bytes(2048), "small": ""}))


def test_a_file_that_understates_its_size_is_not_unpacked():
    size = 20 * limits.MIB
    data = zip_of({"SKILL.md": skill_md(), "big.bin": bytes(size)})
    data = data.replace(size.to_bytes(4, "little"), (10).to_bytes(4, "little"))
    packs_in(zip_of({"SKILL.md": skill_md()}))  # So that first imports are not counted below.
    tracemalloc.start()
    try:
        with pytest.raises(Invalid, match=r"big\.bin is damaged"):
            packs_in(data)
        assert tracemalloc.get_traced_memory()[1] < 3 * limits.MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zip_of({"SKILL.md": skill_md()})[:60], "cut short"),
        (zip_of({"inner.zip": ""}), "no SKILL.md.*other archives"),
        (b"\x1f\x8b\x08\0", "not a zip"),
        (zip_of({"SKILL.md": skill_md()}, method=zipfile.ZIP_BZIP2), "unusual compression"),
        (zip_of({"SKILL.md": skill_md(), "a": "", "a/b": ""}), "both a file and a folder"),
    ],
    ids=["cut", "nested", "gzip", "bzip2", "clash"],
)
def test_an_unreadable_archive_is_refused_with_its_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        packs_in(data)


def test_a_damaged_zip_is_read_or_refused():
    whole, chance = zip_of({"a/SKILL.md": skill_md(), "a/窑.md": "text"}), random.Random(0)
    for _ in range(500):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        with suppress(Refused):
            assert packs_in(bytes(data))[0].document.name == "kiln-log"


def test_a_folder_keeps_run_bits_and_follows_no_link_out(tmp_path):
    write_tree(tmp_path, {"private/key.txt": "x", "kiln/SKILL.md": skill_md(), "kiln/scripts/run.sh": "true"})
    root = tmp_path / "kiln"
    (root / "scripts/run.sh").chmod(0o755)
    for name, target in {
        "inside": "scripts/run.sh",
        "file": "../private/key.txt",
        "dir": "../private",
        "loop": "loop",
    }.items():
        (root / name).symlink_to(target)
    with read_path(root) as upload:
        pack = upload.skills[0].load()
    assert {path: file.executable for path, file in pack.files.items()} == {"inside": True, "scripts/run.sh": True}
    assert "Left out (a link out of the folder): dir, file" in pack.notes
