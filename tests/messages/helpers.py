import json

from conversations.models.conversation import Conversation
from tests.model_server import Answer
from tests.packs.builders import skill_md, zip_of

# Of no known shape, so that only knowing the value can mask it.
TOKEN = "plum-lantern-quartz-otter"
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c636060f8ff1f0003020100e6ed7a4c0000000049454e44ae426082"
)
SELECTOR = "You choose which skills"


def script_selector(model, names=("发票识别入账",)):
    """The selector takes those of these skills that it is offered, and leaves the queue to the chat."""

    def choose(request):
        offered = json.loads(request["messages"][-1]["content"])["skills"]
        return json.dumps({"skills": [skill["slug"] for skill in offered if skill["name"] in names]})

    model.when(SELECTOR, choose)


def chats(model):
    """The requests that were for a reply."""
    return [request for request in model.requests if "working for a member" in request["messages"][0]["content"]]


def calling(name, **arguments):
    return Answer(calls=[(name, arguments)])


def http(method, url, **arguments):
    return calling("http_request", method=method, url=url, **arguments)


def bearing(url, method="GET", **arguments):
    return http(method, url, headers={"Authorization": "Bearer ${LEDGER_TOKEN}"}, **arguments)


class Talk:
    """A conversation, over the API."""

    def __init__(self, person, agent=None, messages=()):
        self.person = person
        made = person.api.post("/api/v1/conversations", {"agent_id": agent and agent.pk, "messages": messages})
        assert made.status_code == 201, made.content
        self.id = made.json()["id"]
        self.path = f"/api/v1/conversations/{self.id}"

    def send(self, content):
        return self.person.api.post(f"{self.path}/messages", {"content": content})

    def say(self, content="Go"):
        response = self.send(content)
        assert response.status_code == 200, response.content
        return response.json()

    def answer(self, reply, confirmed=True):
        return self.person.api.post(
            f"{self.path}/confirmation", {"id": reply["confirmation"]["id"], "confirmed": confirmed}
        )

    @property
    def messages(self):
        return self.person.api.get(self.path).json()["messages"]

    @property
    def results(self):
        return [message["content"] for message in self.messages if message["role"] == "tool"]

    @property
    def round(self):
        return Conversation.objects.get(pk=self.id).rounds.last()

    @property
    def page(self):
        return self.person.browser.get(self.person.url("conversation", self.id)).text

    def post(self, **form):
        """Send from the page."""
        return self.person.browser.post(self.person.url("send_message", self.id), form, headers={"HX-Request": "true"})

    def press(self, name):
        return self.person.browser.post(self.person.url(name, self.round.pk), headers={"HX-Request": "true"})


def script_pack(body, scripts):
    main = skill_md("totals", "Use to add up totals.", body, "permissions:\n  tools: [run_skill_script]\n")
    return zip_of({"SKILL.md": main} | {f"scripts/{name}": code for name, code in scripts.items()})
