"""What can be done with the skills that are ticked in the list."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cadau.errors import Invalid
from cadau.paging import MAX_PAGE_SIZE
from cadau.query import ticked_ids
from cadau.validation import require_storable
from cadau.workspaces.access import Actor, actor_for_member
from cadau.workspaces.page import page
from skills.access.skills import all_skills
from skills.actions.bulk import Tally, apply_to_each
from skills.actions.skills import copy_skill
from skills.actions.state import archive_skill, restore_skill
from skills.downloads import skills_zip


@page(methods="POST")
def bulk(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    ids = ticked_ids(request.POST, "skills")
    skills = all_skills(actor).filter(pk__in=ids).order_by("pk")
    if not 0 < len(ids) <= MAX_PAGE_SIZE or len(skills) != len(ids):
        raise Invalid(_("Tick from 1 to %(most)d of this workspace's skills.") % {"most": MAX_PAGE_SIZE})
    do, copy_to = request.POST.get("do"), request.POST.get("copy_to", "")
    require_storable(copy_to, "copy_to")
    if do == "export":
        return skills_zip(actor, skills)
    if copy_to and actor.user:
        there = actor_for_member(actor.user, copy_to)
        tally = apply_to_each(copy_skill, actor=there, skills=skills)
        done = ngettext("Copied %(count)d skill to %(name)s.", "Copied %(count)d skills to %(name)s.", tally.done)
        _report(request, tally, done % {"count": tally.done, "name": there.workspace.name})
    elif do == "archive":
        tally = apply_to_each(archive_skill, actor=actor, skills=skills)
        done = ngettext("Archived %(count)d skill.", "Archived %(count)d skills.", tally.done)
        _report(request, tally, done % {"count": tally.done})
    elif do == "restore":
        tally = apply_to_each(restore_skill, actor=actor, skills=skills)
        done = ngettext("Restored %(count)d skill.", "Restored %(count)d skills.", tally.done)
        _report(request, tally, done % {"count": tally.done})
    else:
        raise Invalid(_("Choose what to do."))
    return redirect(reverse("skills", args=[actor.workspace.slug], query=request.GET))


def _report(request: HttpRequest, tally: Tally, done: str) -> None:
    if tally.done:
        messages.success(request, done)
    if tally.held:
        held = ngettext(
            "%(count)d copy waits for a review there.", "%(count)d copies wait for a review there.", tally.held
        )
        messages.info(request, held % {"count": tally.held})
    for reason, names in tally.refused.items():
        listed = Truncator(", ".join(names)).chars(200)
        messages.warning(request, _("Skipped %(names)s: %(reason)s") % {"names": listed, "reason": reason})


urlpatterns = [path("skills/bulk", bulk, name="bulk")]
