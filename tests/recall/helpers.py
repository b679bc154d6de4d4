from skills.recall.cards import Card
from skills.recall.index import Index
from skills.recall.ranker import Scope
from skills.recall.rounds import decide
from tests.conftest import BODY, NOTES

INVOICES = ("发票识别入账", NOTES, BODY)
REFUNDS = (
    "Refund an order",
    'Use when: "refund this order", "give the money back". Not for: tracking a parcel, the refund policy.',
    "1. Look up the order's payment.\n2. Call the refund endpoint with the amount and a reason.",
)


def index_of(*skills):
    """The skills get the ids 1, 2, ... and the slugs s1, s2, ..."""
    index = Index()
    for skill_id, (name, description, *body) in enumerate(skills, 1):
        index.put(Card(skill_id, f"s{skill_id}", name, description), *body)
    return index


def recalled(index, message, previous=(), model=None, **scope):
    return [candidate.id for candidate in decide(index, message, Scope(**scope), previous, model).recalled]


def ask(person, message, **more):
    response = person.api.post("/api/v1/recall", {"message": message, **more})
    assert response.status_code == 200, response.content
    return response.json()


def names(person, message, **more):
    return [skill["name"] for skill in ask(person, message, **more)["skills"]]
