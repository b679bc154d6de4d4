from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from cadau.paging import paginate, whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.notices import mark_read
from cadau.workspaces.page import page
from cadau.workspaces.people import notices_for


@page(methods="GET POST")
def notices(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        mark_read(actor=actor, up_to=whole_number(request.POST, "up_to", default=0, most=2**63 - 1))
        return HttpResponse()
    return render(request, "people/notices.html", {"page": paginate(notices_for(actor), request.GET)})


urlpatterns = [path("notices", notices, name="notices")]
