import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conversations.actions.conversations import create_conversation
from conversations.actions.rounds import send_message
from conversations.agent import limits
from conversations.agent.history import history_for
from conversations.transcripts.messages import tool_call, tool_result
from tests.messages.helpers import Talk, chats
from tests.model_server import Answer

IDS = st.sampled_from("abc")
MESSAGES = st.one_of(
    st.sampled_from(["user", "assistant", "system"]).map(lambda role: {"role": role, "content": "Words"}),
    IDS.map(lambda call_id: tool_call("look", "{}", call_id)),
    IDS.map(lambda call_id: tool_result("Seen", call_id)),
)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(messages=st.lists(MESSAGES, max_size=12))
def test_any_imported_log_goes_on_in_a_shape_that_servers_take(editor, messages):
    conversation = create_conversation(actor=editor.actor, messages=messages)
    history = history_for(send_message(actor=editor.actor, conversation=conversation, content="Go on"), 10_000)
    assert history[0]["role"] == history[-1]["role"] == "user"
    waiting, last = [], ""
    for message in history:
        if message["role"] == "tool":
            assert message["tool_call_id"] == waiting.pop(0)
        else:
            assert not waiting
            assert message["role"] != last
            waiting = [call["id"] for call in message.get("tool_calls", [])]
        last = message["role"]


@pytest.mark.parametrize(("room", "kept"), [(5000, 7), (500, 5), (10, 1)])
def test_a_long_history_loses_its_steps_and_then_its_oldest_turns(editor, model, monkeypatch, room, kept):
    monkeypatch.setattr(limits, "HISTORY_CHARACTERS", room)
    said = [{"role": "user", "content": "First"}, {"role": "assistant", "content": "One"}]
    worked = [{"role": "user", "content": "Second"}, tool_call("look", "{}", "a"), tool_result("x" * 1000, "a")]
    Talk(editor, messages=[*said, *worked, {"role": "assistant", "content": "Two"}]).say("Third")
    sent = chats(model)[0]["messages"][1:]
    assert (len(sent), sent[-1]["content"]) == (kept, "Third")


def test_a_model_with_a_small_context_gets_less_of_the_past(editor, model):
    def small(request):
        said = sum(len(message["content"]) for message in request["messages"][1:])
        return Answer("The request exceeds the available context size", status=400) if said > 3000 else "Fits"

    model.default = small
    past = [{"role": ("user", "assistant")[n % 2], "content": f"Line {n}. " * 50} for n in range(40)]
    talk = Talk(editor, messages=past)
    assert talk.say("Go on")["reply"] == "Fits"
    assert "Line 39." in str(model.requests[-1])
    assert "context size" in talk.send("Too long by itself. " * 200).json()["detail"]
