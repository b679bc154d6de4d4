import pytest

from audit.models import Event
from cadau.workspaces.endpoints import chat_endpoint, embedding_endpoint, forget_endpoints
from cadau.workspaces.models.installation import Installation
from tests.model_server import Answer, ModelServer

KEY = "made-up-key-for-the-tests"
CHAT = {"model": "small", "model_url": "http://models:8080/v1", "model_key": KEY}


@pytest.fixture
def send(operator):
    def post(fields):
        response = operator.browser.post(operator.url("model_settings"), fields, follow=True)
        forget_endpoints()
        return response.text

    return post


def test_a_saved_key_is_used_but_never_shown_or_stored_in_the_clear(send):
    page = send(CHAT | {"embedding_model": "vectors", "model_extra_body": '{"top_k": 1}'})
    assert (chat_endpoint().key, chat_endpoint().extra_body) == (KEY, {"top_k": 1})
    assert (embedding_endpoint().url, embedding_endpoint().key) == (CHAT["model_url"], KEY)
    assert KEY not in f"{page}{Installation.objects.values().get()}{list(Event.objects.values())}"
    assert Event.objects.first().action == "settings.changed"


def test_an_empty_key_field_keeps_the_key_and_the_box_removes_it(send):
    send(CHAT)
    send(CHAT | {"model": "large", "model_key": ""})
    assert (chat_endpoint().model, chat_endpoint().key) == ("large", KEY)
    send(CHAT | {"model_key": "", "model_forget": "on"})
    assert chat_endpoint().key == ""


def test_emptying_the_form_removes_the_model_and_its_key(send):
    send(CHAT)
    send({})
    assert (chat_endpoint(), Installation.load().sealed_model_key) == (None, "")


@pytest.mark.parametrize("button", [{}, {"test": "1"}])
@pytest.mark.parametrize("stored", [{"model_key": KEY}, {"embedding_key": KEY}])
def test_a_stored_key_never_follows_the_url_to_another_server(send, stored, button):
    fields = CHAT | {"model_key": "", "embedding_model": "vectors"}
    send(fields | stored)
    with ModelServer() as other:
        assert "enter its key again" in send(fields | {"model_url": other.url} | button)
        assert not other.request_headers


def test_the_test_button_tries_what_is_typed_and_saves_nothing(send):
    with ModelServer() as server:
        server.queue("ready")
        page = send(CHAT | {"model_url": server.url, "embedding_model": "vectors", "test": "1"})
    assert "small answered “ready”" in page
    assert "vectors gave a vector of" in page
    assert chat_endpoint() is None


def test_the_test_button_names_a_failure(send):
    with ModelServer() as server:
        server.queue(Answer(status=401))
        page = send(CHAT | {"model_url": server.url, "test": "1"})
    assert "notice bad" in page
    assert "401" in page


def test_the_environment_wins(send, model):
    page = send(CHAT)
    assert chat_endpoint().url == model.url
    assert "wins over this page" in page
    assert Installation.load().model == ""


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"model_url": "localhost:11434"}, "starts with http"),
        ({"model_url": "http://[::1"}, "starts with http"),
        ({"model_url": "http://models:port"}, "starts with http"),
        ({"model_url": "http://me:secret@models/v1"}, "its own field"),
        ({"model_url": ""}, "required"),
        ({"model_key": "密钥 one"}, "Copy it again"),
        ({"model_extra_body": "[1]"}, "JSON object"),
        ({"model_extra_body": "{"}, "valid JSON"),
        ({"model_extra_body": '{"a": NaN}'}, "JSON object"),
        ({"model_extra_body": r'{"a": "\u0000"}'}, "JSON object"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(send, fields, cause):
    assert cause in send(CHAT | fields).split("errorlist", 1)[1][:200]
    assert chat_endpoint() is None


def test_a_workspace_admin_is_no_operator(admin):
    url = admin.url("model_settings")
    assert admin.browser.get(url).status_code == admin.browser.post(url, CHAT).status_code == 403
