import re
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from cadau.errors import Conflict, Unavailable
from cadau.forms import TextField
from cadau.paging import paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.accounts import issue_password_link
from cadau.workspaces.actions.invitations import invite, revoke_invitation
from cadau.workspaces.actions.members import change_role, remove_member
from cadau.workspaces.links import absolute_url
from cadau.workspaces.mail import can_mail, mail
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.operators import SiteActor
from cadau.workspaces.page import go, page
from cadau.workspaces.people import get_invitation, get_member, invitations_of, members_of

MAX_INVITEES = 100
# What stands between names, as typed in either language or pasted from a mail program or a spreadsheet.
_BETWEEN_NAMES = re.compile("[,;，；、\t\r\n]")
# The address in `Name <address>`.
_BRACKETED = re.compile("<([^<>]+)>")


class InviteForm(forms.Form):
    invitees = TextField(
        label=gettext_lazy("Names or email addresses"),
        help_text=gettext_lazy("Separate several with commas. Each gets a link that works once, for seven days."),
        widget=forms.Textarea({"rows": 2}),
    )
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        choices=Role.choices,
        initial=Role.EDITOR,
        help_text=gettext_lazy("Viewers read and chat. Editors also write skills. Admins also manage the workspace."),
    )

    def clean_invitees(self) -> list[str]:
        typed = _BETWEEN_NAMES.split(self.cleaned_data["invitees"])
        names = [(found[1] if (found := _BRACKETED.search(name)) else name).strip() for name in typed]
        names = list(dict.fromkeys(filter(None, names)))
        if not 0 < len(names) <= MAX_INVITEES or max(map(len, names)) > 254:
            message = _("Give 1 to %(most)d names, each of at most 254 characters.")
            raise ValidationError(message % {"most": MAX_INVITEES})
        return names


@dataclass
class Link:
    invitee: str
    url: str
    mailed: bool = False


@page(methods="GET POST")
@never_cache
def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        actor.require_write(Role.ADMIN)
    form, links, mail_fault = InviteForm(request.POST or None), [], ""
    if form.is_valid():
        for invitee in form.cleaned_data["invitees"]:
            key = invite(actor=actor, invitee=invitee, role=form.cleaned_data["role"])
            links.append(Link(invitee, absolute_url(reverse("join", args=[key]), request)))
        form, mail_fault = InviteForm(), _mail_links(actor, links)
    context = {
        "page": paginate(members_of(actor), {"page_size": 100} | request.GET.dict()),
        "invitations": invitations_of(actor) if actor.is_admin else [],
        "roles": Role.choices,
        "form": form,
        "links": links,
        "mail_fault": mail_fault,
    }
    return render(request, "settings/members.html", {"tab": "members", **context})


def _mail_links(actor: Actor, links: list[Link]) -> str:
    """Mail those that are for an address, and say what stopped it. The page shows the links either way."""
    subject = _("%(name)s invites you to %(workspace)s") % {"name": actor.name, "workspace": actor.workspace}
    for link in links if can_mail() else []:
        try:
            validate_email(link.invitee)
            mail(link.invitee, subject, _("Open this link within seven days to join the workspace in Cadau:"), link.url)
            link.mailed = True
        except ValidationError:
            continue
        except Unavailable as fault:
            return str(fault)
    return ""


@page(Role.ADMIN, "POST")
def revoke(request: HttpRequest, actor: Actor, invitation_id: int) -> HttpResponse:
    revoke_invitation(actor=actor, invitation=get_invitation(actor, invitation_id))
    messages.success(request, _("The invitation is revoked."))
    return go(request, actor, "members")


@page(Role.ADMIN, "POST")
def set_role(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    member = get_member(actor, member_id)
    try:
        change_role(actor=actor, member=member, role=request.POST.get("role", ""))
        messages.success(request, _("The role of %(name)s is changed.") % {"name": member})
    except Conflict as refusal:
        messages.error(request, str(refusal))
    return go(request, actor, "members")


@page(methods="POST")
def remove(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    member = get_member(actor, member_id)
    try:
        remove_member(actor=actor, member=member)
    except Conflict as refusal:
        messages.error(request, str(refusal))
        return go(request, actor, "members")
    if member.user == actor.user:
        messages.success(request, _("You have left %(workspace)s.") % {"workspace": actor.workspace})
        return redirect("home")
    messages.success(request, _("%(name)s is removed, and their tokens and feeds have ended.") % {"name": member})
    return go(request, actor, "members")


@page(Role.ADMIN, "POST")
@never_cache
def password_link(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    member = get_member(actor, member_id)
    url = absolute_url(issue_password_link(actor=SiteActor(actor.user, actor.door), user=member.user), request)
    return render(request, "settings/password_link.html", {"tab": "members", "member": member, "url": url})


urlpatterns = [
    path("settings/members", members, name="members"),
    path("settings/members/<int:member_id>/role", set_role, name="set_role"),
    path("settings/members/<int:member_id>/remove", remove, name="remove_member"),
    path("settings/members/<int:member_id>/password-link", password_link, name="password_link"),
    path("settings/invitations/<int:invitation_id>/revoke", revoke, name="revoke_invitation"),
]
