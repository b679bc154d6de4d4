"""The compiled catalogue is committed, so that a clone and a wheel speak Chinese without gettext."""

import re
import shutil
import subprocess
from pathlib import Path

import polib
import pytest

from tests.live import MANAGE

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("cadau/locale/zh_Hans/LC_MESSAGES/django.po")
PLACEHOLDER = re.compile(r"%\(\w+\)|\{\w+\}")


def translations(catalogue):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural.get(0) for entry in catalogue}


def test_the_compiled_catalogue_is_the_written_one():
    written = translations(polib.pofile(ROOT / CATALOGUE))
    assert translations(polib.mofile((ROOT / CATALOGUE).with_suffix(".mo"))) == written


def test_a_translation_keeps_its_placeholders():
    for entry in polib.pofile(ROOT / CATALOGUE):
        english, chinese = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[0]
        assert set(PLACEHOLDER.findall(chinese)) == set(PLACEHOLDER.findall(english)), english


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_every_string_in_the_source_has_its_chinese(tmp_path):
    for folder in ("audit", "cadau", "conversations", "skills", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(MANAGE[1], tmp_path)
    extract = ["makemessages", "--locale", "zh_Hans", "--no-obsolete", "--settings", "cadau.settings"]
    subprocess.run([MANAGE[0], "manage.py", *extract], cwd=tmp_path, check=True, capture_output=True)
    extracted = polib.pofile(tmp_path / CATALOGUE)
    assert [entry.msgid for entry in extracted if not entry.translated()] == []
    assert translations(extracted) == translations(polib.pofile(ROOT / CATALOGUE))


def test_a_page_speaks_the_browsers_language(viewer):
    assert "搜索技能" in viewer.browser.get(viewer.url("skills"), headers={"Accept-Language": "zh-CN,zh"}).text
    assert "Search skills" in viewer.browser.get(viewer.url("skills"), headers={"Accept-Language": "de"}).text
