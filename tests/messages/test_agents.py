from django.core.files.uploadedfile import SimpleUploadedFile

from conversations.agent import limits
from conversations.models.agent import Agent, Knowledge
from tests.messages.helpers import Talk, chats

FORM = {"name": "小账", "soul": "说话简短。", "memory": "我在上海办公。", "every_skill": "on"}


def make(person, **changes):
    person.browser.post(person.url("new_agent"), FORM | changes)
    return Agent.objects.latest("pk")


def teach(person, agent, title, text, overrides=""):
    form = {"title": title, "text": text, "overrides": overrides}
    return person.browser.post(person.url("new_knowledge", agent.pk), form)


def test_material_is_in_the_order_in_which_it_wins_and_says_so(viewer, model, skill):
    agent = make(viewer)
    teach(viewer, agent, "新规", "一律记 6603 科目。", overrides="on")
    teach(viewer, agent, "手册", "## 发票\n发票抬头要写全称。\n\n## 食堂\n周五供应面条。")
    talk = Talk(viewer, agent)
    talk.say("帮我识别发票")
    material = chats(model)[0]["messages"][0]["content"]
    marks = ["说话简短", "# Overriding knowledge", "6603", "读取发票号码", "发票抬头", "上海"]
    assert sorted(marks, key=material.index) == marks
    assert "overriding knowledge wins over skills, and skills win over other knowledge and memory" in material
    assert "面条" not in material
    assert "发票抬头" in viewer.browser.get(viewer.url("round_material", talk.round.pk)).text


def test_a_passage_is_found_deep_in_a_long_document_and_for_a_follow_up(viewer, model):
    agent = make(viewer)
    filler = "The office opens at nine and the kitchen is cleaned daily. " * 400
    teach(viewer, agent, "Handbook", f"{filler}\n\nMileage is repaid at 42 cents.\n\n{filler}")
    talk = Talk(viewer, agent)
    for message in ("What is the mileage rate?", "Are you sure?"):
        talk.say(message)
        assert "42 cents" in talk.round.material
        assert len(talk.round.material) < 8000


def test_an_agent_recalls_only_from_its_chosen_skills(editor, skill):
    other = editor.write("检查清单", "适用：“生成检查清单”。", "逐项列出要检查的事。")
    agent = make(editor, every_skill="", skills=[other.pk])
    assert Talk(editor, agent).say("帮我识别发票")["skills"] == []
    assert Talk(editor, agent).say("生成检查清单")["skills"][0]["id"] == other.pk


def test_an_agent_is_its_owners_alone(viewer, admin):
    agent = make(viewer)
    assert agent.name in viewer.browser.get(viewer.url("agents")).text
    assert agent.name not in admin.browser.get(admin.url("agents")).text
    for name in ("agent", "delete_agent", "new_knowledge", "upload_knowledge"):
        assert admin.browser.post(admin.url(name, agent.pk), FORM).status_code == 404


def test_a_refused_form_keeps_what_was_typed(viewer):
    make(viewer)
    page = viewer.browser.post(viewer.url("new_agent"), FORM | {"soul": "Typed at length"}).text
    assert "already have an agent" in page
    assert "Typed at length" in page


def test_credentials_in_an_agents_text_are_masked(viewer):
    page = viewer.browser.post(viewer.url("new_agent"), FORM | {"memory": "API_KEY=Zq8vK2mW9xT4bN7c"}, follow=True)
    assert Agent.objects.get().memory == "API_KEY=${API_KEY}"
    assert "Credentials were masked: API_KEY" in page.text


def test_documents_are_uploaded_edited_and_deleted(viewer, monkeypatch):
    agent = make(viewer)

    def upload(name, data):
        return viewer.browser.post(viewer.url("upload_knowledge", agent.pk), {"files": SimpleUploadedFile(name, data)})

    upload("报销.md", "报销须知\r\n第一条".encode("utf-16"))
    assert upload("scan.pdf", b"%PDF-1.7").status_code == 400
    monkeypatch.setattr(limits, "KNOWLEDGE_DOCUMENTS", 1)
    assert upload("more.md", b"More").status_code == 413
    document = Knowledge.objects.get()
    assert (document.title, document.text) == ("报销", "报销须知\n第一条")
    address = viewer.url("knowledge", agent.pk, document.pk)
    viewer.browser.post(address, {"title": "报销", "text": "改了"})
    assert "改了" in viewer.browser.get(address).text
    viewer.browser.post(address, {"delete": "1"})
    assert not Knowledge.objects.exists()


def test_a_deleted_agents_conversations_go_on(talk, editor, agent):
    editor.browser.post(editor.url("delete_agent", agent.pk))
    assert talk.say()["reply"] == "OK"


def test_searching_for_a_skill_keeps_those_that_are_ticked(editor, skill):
    editor.write("检查清单")
    editor.write("周报汇总")
    found = editor.browser.post(editor.url("agent_skills"), {"q": "清单", "skills": [skill.pk]}).text
    assert (f'value="{skill.pk}" checked' in found, "检查清单" in found, "周报汇总" in found) == (True, True, False)
