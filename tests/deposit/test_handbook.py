"""The draft that the rules write with no model."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import conversations
from conversations.distil.draft import NotReady, distil
from conversations.distil.values import mentions
from conversations.transcripts.messages import normalise
from skills.pack import rules
from skills.pack.sections import split_sections
from skills.pack.trigger_notes import split_notes
from skills.recall.cards import Card
from skills.recall.index import Index
from skills.recall.ranker import Scope
from skills.recall.rounds import decide
from tests.deposit.talk import KEY, RESTOCK, draft_of, samples, says, text_of, turn_of, user

SAMPLES = samples(*Path(__file__).with_name("samples").glob("*.yaml"))


def drafted(*turns):
    return text_of(draft_of(*map(turn_of, turns)))


@pytest.fixture(scope="module")
def drafts():
    return {name: distil(normalise(sample["messages"])) for name, sample in SAMPLES.items()}


@pytest.mark.parametrize(
    ("label", "least", "most"), [("keep", 0.95, 1), ("repealed", 0, 0.1), ("noise", 0, 0.05), ("never", 0, 0)]
)
def test_facts_are_kept_and_the_rest_is_left_out(drafts, label, least, most):
    held = {
        (name, value): value in (text := text_of(drafts[name])) and (not value.isdigit() or mentions(text, value))
        for name, sample in SAMPLES.items()
        for value in sample.get(label, [])
    }

    assert least <= sum(held.values()) / len(held) <= most, held


def test_every_draft_has_the_sections_and_passes_the_content_rules(drafts):
    for draft in drafts.values():
        kinds = [section.kind for section in split_sections(draft.document.body) if section.title]
        assert kinds in (["instructions", "done", "failure"], ["instructions", "api", "done", "failure"])
        assert split_notes(draft.document.description).phrases
        assert [finding.rule for finding in rules.check(draft.document)] == [], text_of(draft)
        assert KEY not in text_of(draft)


def test_the_proposed_trigger_tests_pass(drafts):
    for draft in drafts.values():
        index = Index()
        index.put(Card(1, "draft", draft.document.name, draft.document.description), draft.document.body)
        assert [(message, bool(decide(index, message, Scope()).recalled)) for message, _ in draft.tests] == draft.tests


def test_a_whole_draft():
    assert draft_of(RESTOCK).document.body.split("\n\n")[1:6] == [
        "## Instructions",
        "1. Take these from the request, and ask for any that is missing: `<sku>`, `<sacks>`.\n"
        "2. Call `POST https://mill.example.com/v2/purchases`.\n"
        "   - An earlier try was told: Use POST /v2/purchases with sku and sacks.\n"
        "3. Tell the user the outcome.",
        "### Rules",
        "- Any order above 40 sacks needs the owner's approval.",
        "## API calls",
    ]


@pytest.mark.parametrize(
    ("request_", "phrase"),
    [
        ("Hi! Could you refund order A-1042 for Dana Whitlock?", "refund order"),
        ("The TLS certificate expires Friday, renew it please.", "renew the TLS certificate"),
        ("I'm looking to book a flight from New York to Seattle on May 20th.", "book a flight"),
        ("Book a room for 6 people on 2030-03-14.", "Book a room"),
        ("这份采购合同帮我审一下", "审采购合同"),
        ("你好，请帮我推荐一个门票在 150 元以内，可以玩一小时的景点。", "推荐景点"),
        ("把上个月的发票录到台账里", "把发票录到台账"),
        ("下雨天地铁又挤爆了。帮韩立提个年假，三天", "提年假"),
        ("这批商品图要上架，帮我压一下，在共享盘下面", "商品图要上架"),
        ("这个月的加班费核一下", "核加班费"),
        ("帮我审一下这份和蓝湾物流的采购合同", "审采购合同"),
        ("行政要买 15 把椅子，走个采购申请", "走采购申请"),
        ("New hire on Monday, design team. Set up her accounts.", "Set up her accounts"),
        ("A demo request came in. Put it in the CRM.", "Put a demo request in the CRM"),
        ("Pods keep restarting, can you take a look?", "Pods keep restarting"),
        ("Time for the release notes. Merged: dark mode, fix login loop.", "the release notes"),
        ("Load the price file acme_2030-01.csv into the warehouse", "Load the price file into the warehouse"),
    ],
)
def test_the_first_trigger_phrase_is_the_request_as_it_could_be_made_any_day(request_, phrase):
    notes = draft_of(user(request_), turn_of("$ true => ok")).document.description

    assert split_notes(notes).phrases[0] == phrase


def test_the_opposite_job_is_excluded_and_tested():
    draft = draft_of(user("Export the customer list"), turn_of("$ crm dump => ok"))

    assert draft.tests == [
        ("Export the customer list", True),
        ("download the customer list", True),
        ("import customer list", False),
    ]


@pytest.mark.parametrize(
    "between",
    [
        "Wait, watch it for ten minutes first, then promote.",
        "Good. Never promote on a Friday.",
        "Don't start one during a freeze.",
        "等等，观察十分钟再全量。",
    ],
)
def test_a_rule_between_two_steps_repeals_neither(between):
    text = drafted("U: Ship the shop", "$ ship canary start => ok", f"U: {between}", "$ ship canary promote => ok")

    assert "canary start" in text
    assert "canary promote" in text


API = "https://shop.example.com"


@pytest.mark.parametrize(
    ("turns", "kept", "gone"),
    [
        (
            [
                "$ aws s3 mb s3://features => made",
                "U: Drift detection will scream.",
                "$ aws s3 rb s3://features => removed",
                "$ terraform apply => ok",
            ],
            "terraform apply",
            "aws s3",
        ),
        (
            [
                f"POST {API}/groups/all-admins/members => ok",
                "U: Why that group?",
                f"DELETE {API}/groups/all-admins/members/u7 => ok",
                f"POST {API}/groups/staff/members => ok",
            ],
            "/groups/staff",
            "all-admins",
        ),
        (
            [
                'count({"event": "user_created", "by": "source"}) => 14',
                "U: user_created fires for bots too; the one we trust is email_verified.",
                'count({"event": "email_verified", "by": "source"}) => 11',
            ],
            "event=email_verified",
            "user_created",
        ),
        (
            [
                "$ kubectl set image shop => deployment updated",
                "U: 现在不许直接改 deployment 了，得走 helm",
                "$ helm upgrade shop => ok",
            ],
            "helm upgrade",
            "set image",
        ),
        (
            [
                "$ kubectl get pods => ok",
                "$ kubectl delete pod a => ok",
                "U: Deleting hides the cause, please don't. OK",
            ],
            "get pods",
            "delete pod",
        ),
        (
            [
                'sms({"template": "SMS_1042"}) => {"code": "TEMPLATE_DISABLED", "message": "模板已停用"}',
                "U: 换 SMS_2287 了",
                'sms({"template": "SMS_2287"}) => {"code": "OK", "message": "已发送"}',
            ],
            "template=SMS_2287",
            "SMS_1042",
        ),
        (["$ npm publish => npm ERR! 402", "$ npm publish --access public => ok"], "--access", "Run `npm publish`"),
        (["$ gh pr diff 1842 => ok"], "gh pr diff <id>", "1842"),
        ([f'POST {API}/t {{"group": "{one}"}} => ok' for one in ("billing", "outage")], "billing | outage", "<group>"),
        (["$ a => ok", "U: Button names go in bold.", "U: Scrap the bold, always use quotes."], "quotes", "bold"),
        (["$ a => ok", "U: 结尾要带 5 个话题标签。", "U: 标签 5 个太多，3 个就行。"], "3 个话题", "5 个"),
        (
            [
                "$ a => ok",
                "A: What are the limits?",
                "U: Hotels cap at 180, meals at 55. Oh wait, hotels went up to 195.",
            ],
            "Hotels cap at 195, meals at 55",
            "180",
        ),
        (
            ["$ a => ok", "U: No scan for 7 days means it's lost.", "U: For parcels abroad wait 21 days."],
            "for 7 days",
            "for 21 days",
        ),
        (
            ["$ a => ok", "U: If it is sampled the numbers are useless, so narrow the range. Good find."],
            "narrow",
            "Find",
        ),
    ],
)
def test_what_stands_is_kept_and_what_was_taken_back_is_not(turns, kept, gone):
    text = drafted("U: Review case 1842", *turns)

    assert kept in text
    assert gone not in text


def test_the_details_that_come_with_a_request_are_parameters():
    text = drafted("U: 帮我预订会议室，14:00，6 个人，开评审会。", 'book({"start": "14:00", "seats": 6}) => ok')

    assert "`<start>`、`<seats>`" in text


def test_a_second_limit_does_not_replace_the_first():
    text = drafted(
        "U: Go through the claims. Approve any under 100 dollars.",
        "$ claims list => ok",
        "U: Actually, anything above 900 dollars needs a director.",
    )

    assert "under 100 dollars" in text
    assert "above 900 dollars" in text


def test_a_limit_that_is_stated_anew_replaces_the_old_one_but_not_the_other_bound():
    text = drafted(
        "U: 排班。连续上班不超过 6 天。", "$ rota => ok", "U: 连续上班至少 2 天。", "U: 人事说连续上班最多 5 天。"
    )

    assert [days for days in "256" if f"{days} 天" in text] == ["2", "5"]


def test_a_change_of_course_can_be_taken_back():
    text = drafted(
        "U: Resize the photos. Always use --quality 80.",
        "$ resize --quality 80 => ok",
        "U: Use --lossless instead.",
        "$ resize --lossless => ok",
        "U: Scratch that, the files are huge.",
    )

    assert "`resize --quality 80`" in text
    assert "--lossless" not in text


@pytest.mark.parametrize(
    "turns",
    [
        ["U: 你好", "A: 你好！有什么可以帮你？"],
        ["U: Reconcile the accounts", "A: Of course. Which month?"],
        ["U: Deploy the shop", "$ deploy => Error: permission denied"],
    ],
)
def test_nothing_carried_out_is_not_a_skill(turns):
    with pytest.raises(NotReady, match="What counts as done"):
        drafted(*turns)


PIECES = 'no, never 不对， 改成 use -x --all 30 4.5 days 元 https://a.test/b a_b " ` < > { } \\ ( : 。 \n ${X} 把 技能'
WORDS = st.sampled_from(PIECES.split(" "))
TEXT = st.lists(WORDS, min_size=1, max_size=9).map(" ".join)


@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=4))
def test_any_conversation_with_a_step_that_worked_makes_a_draft(rounds):
    turns = [user(asked) + turn_of(f"$ run {command} => ok") + says(reply) for asked, command, reply in rounds]

    document = draft_of(*turns, turn_of("$ finish => ok")).document

    assert document.name.strip()
    assert {"instructions", "done", "failure"} <= {section.kind for section in split_sections(document.body)}


@pytest.mark.parametrize(
    ("remark", "stays"),
    [("Finance will have my head over that size.", False), ("Looks good, QA has signed it off.", True)],
)
def test_a_step_done_again_after_a_remark_was_wrong_unless_the_user_was_content(remark, stays):
    steps = [f"$ pool resize --zone east-1 --memory {size} => ok" for size in ("8Gi", "2Gi")]

    text = drafted("U: Resize the pool", steps[0], f"U: {remark}", steps[1])

    assert "2Gi" in text
    assert ("8Gi" in text) == stays


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        ("Keep it under 200 words. Hmm, actually 150.", "200", "under 150 words"),
        ("必须在 18:00 前发。哦不，16:00。", "18:00", "16:00 前发"),
    ],
)
def test_a_second_thought_corrects_the_sentence_before(said, old, new):
    text = drafted("U: Write the report", "$ report => ok", f"U: {said}")

    assert new in text
    assert old not in text


def test_a_service_dialogue_becomes_its_questions_and_its_decision():
    text = drafted(
        "U: My parcel never came",
        "A: Sorry. May I have your order ID?",
        "U: 7741902385",
        "A: How many days have you waited, Marta?",
        "U: Nine",
        "A: Since it is more than 7 days, I will send another.",
    )

    assert '1. Ask: "May I have your order ID?"\n2. Ask: "How many days have you waited?"' in text
    assert "more than 7 days" in text
    assert "7741902385" not in text


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_first_steps_sample_fixes_only_its_rule(language):
    sample = json.loads((Path(conversations.__file__).with_name("samples") / f"{language}.json").read_bytes())

    body = distil(normalise(sample["messages"])).document.body

    assert "?date=<date>&seats=<seats>" in body
    assert '"start": "<start>", "minutes": 50, "topic": "<topic>"' in body


@pytest.mark.parametrize(
    ("turns", "kept"),
    [
        (
            [f"GET {API}/keys => ok", "U: Delete the stale ones.", *(f"DELETE {API}/keys/{one} => ok" for one in "ab")],
            [f"GET {API}/keys", "/keys/a"],
        ),
        (["$ a => ok", "U: 导出必须带姓名、手机号和地址。", "U: 手机号不要了。"], ["姓名", "手机号不要了"]),
        (["$ a => ok", "U: Always give the name and the city and the phone.", "U: Lose the phone."], ["city", "Lose"]),
        (['coupon({"kind": "gift"}) => {"code": "XMAS25", "message": "Issued"}'], ["Call `coupon`"]),
        (['coupon({"kind": "gift"}) => {"code": 1, "msg": "操作成功"}'], ["Call `coupon`"]),
        (["$ ufw allow tcp/443 comment web => ok"], ["tcp/443"]),
    ],
)
def test_what_only_looks_taken_back_or_failed_is_kept(turns, kept):
    text = drafted("U: Do the monthly round", "$ begin => ok", *turns)

    assert [one for one in kept if one not in text] == []


@pytest.mark.parametrize("code", ["FAIL", "InvalidParameter", 4012])
def test_a_call_whose_answer_has_any_other_code_with_its_msg_failed(code):
    with pytest.raises(NotReady):
        drafted("U: Pay the supplier", f"pay({{}}) => {json.dumps({'code': code, 'msg': '余额不足'})}")
