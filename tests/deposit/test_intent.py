from pathlib import Path

import pytest
import yaml

from conversations.distil.intent import Intent, detect

LABELLED = yaml.safe_load(Path(__file__).with_name("intents.yaml").read_bytes())


@pytest.mark.parametrize("kind", LABELLED)
def test_asking_for_a_deposit_is_told_from_talking_about_one(kind):
    read = {message: getattr(detect(message), "kind", "none") for message in LABELLED[kind]}

    assert {message: found for message, found in read.items() if found != kind} == {}


@pytest.mark.parametrize(
    ("message", "kind", "name"),
    [
        ('Store the above as a new skill named "vendor onboarding"', "create", "vendor onboarding"),
        ("按上面的步骤建一个技能，叫数据库备份", "create", "数据库备份"),
        ("存成技能，名字叫資料備份", "create", "資料備份"),
        ("Take the Slack step out of the release skill", "update", "release"),
        ("请更新「灰度发布」技能", "update", "灰度发布"),
        ("更新生成周报技能", "update", "生成周报"),
        ("Put that rule in the skill too", "update", ""),
        ("把发邮件那步从技能里删掉", "update", ""),
    ],
)
def test_the_name_is_read_as_it_was_typed(message, kind, name):
    assert detect(message) == Intent(kind, name)


@pytest.mark.parametrize(
    "paste",
    [
        "```\nsave this as a skill\n```",
        "> save this as a skill",
        f"{'log ' * 200}. Save this as a skill. {'log ' * 200}",
    ],
)
def test_pasted_material_asks_for_nothing(paste):
    assert detect(f"Look at this\n{paste}") is None
