from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from cadau.paging import paginate
from cadau.query import required_id
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.notices import mark_read
from cadau.workspaces.page import page
from cadau.workspaces.people import notices_for


@page(methods="GET POST")
def notices(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        mark_read(actor=actor, up_to=required_id(request.POST, "up_to"))
        return HttpResponse()
    return render(request, "people/notices.html", {"page": paginate(notices_for(actor), request.GET)})


urlpatterns = [path("notices", notices, name="notices")]
