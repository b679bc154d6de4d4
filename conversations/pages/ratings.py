from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import Invalid
from cadau.workspaces.access import Actor
from cadau.workspaces.page import page
from conversations.access.conversations import get_round
from skills.actions.ratings import rate

_THUMBS = {"up": True, "down": False, "none": None}


@page(methods="POST")
def rate_round(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    round = get_round(actor, round_id)
    if request.POST.get("thumb") not in _THUMBS:
        raise Invalid(_("Choose what to do."))
    versions = {skill["id"]: skill["version"] for skill in round.recalled}
    rate(actor=actor, versions=versions, helpful=_THUMBS[request.POST["thumb"]], round_id=round.pk)
    return render(request, "insights/_thumbs.html", {"round": round})


urlpatterns = [path("rounds/<int:round_id>/rating", rate_round, name="rate_round")]
