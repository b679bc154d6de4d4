"""The hint under a message: why its skills were recalled, and saying that they were the wrong ones."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import NotFound
from cadau.query import required_id
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import page
from conversations.access.conversations import get_round
from skills.access.skills import get_skill
from skills.actions.ratings import rate
from skills.actions.vectors import message_text
from skills.pages.recall import keep_as_test


@page()
def why(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    return render(request, "recall/_why.html", {"round": get_round(actor, round_id)})


@page(Role.EDITOR, "POST")
def keep(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    """Of a long message, only the two ends that recall reads are shared."""
    said = get_round(actor, round_id).messages.filter(role="user").values_list("content", flat=True).first()
    return keep_as_test(request, actor, message_text(said or ""))


@page(methods="POST")
def did_it_wrong(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    round = get_round(actor, round_id)
    skill = get_skill(actor, required_id(request.POST, "skill"))
    versions = {used["id"]: used["version"] for used in round.recalled if used["id"] == skill.pk}
    if not versions:
        raise NotFound(_("This reply did not use that skill."))
    rate(actor=actor, versions=versions, helpful=False, round_id=round.pk)
    return render(request, "recall/_reported.html", {"skill": skill})


urlpatterns = [
    path("rounds/<int:round_id>/why", why, name="round_why"),
    path("rounds/<int:round_id>/test", keep, name="keep_round"),
    path("rounds/<int:round_id>/did-it-wrong", did_it_wrong, name="did_it_wrong"),
]
