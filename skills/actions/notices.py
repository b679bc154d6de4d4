"""Telling someone that a review waits."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from cadau.jobs.actions import enqueue
from cadau.workspaces.access import Actor
from cadau.workspaces.mail import can_mail
from cadau.workspaces.models.notice import Kind, Notice
from cadau.workspaces.models.workspace import Membership, Role
from skills.models.proposal import Proposal

# An import can open hundreds of reviews at once; one mail says enough.
QUIET = timedelta(minutes=10)


def notify_review(proposal: Proposal) -> None:
    """Call it in the proposal's transaction."""
    workspace = proposal.workspace
    system = Actor.system(workspace)
    for member in _reviewers(proposal):
        recent = member.notices.filter(kind=Kind.REVIEW, is_read=False, created_at__gt=timezone.now() - QUIET)
        by_mail = can_mail() and member.user.email and not recent.exists()
        notice = Notice.objects.create(
            membership=member,
            kind=Kind.REVIEW,
            sender=proposal.author.get_username() if proposal.author else system.name,
            subject=proposal.name,
            path=reverse("proposal", args=[workspace.slug, proposal.pk]),
        )
        if by_mail:
            enqueue("skills.tasks.notices.mail_notice", actor=system, notice_id=notice.pk)


def _reviewers(proposal: Proposal) -> list[Membership]:
    """The skill's owner if they can approve it, and otherwise the admins who can."""
    able = proposal.workspace.memberships.exclude(role=Role.VIEWER).filter(user__is_active=True).select_related("user")
    if proposal.workspace.review_every_change:
        able = able.exclude(user=proposal.author)
    skill = proposal.skill or proposal.similar
    owner = list(able.filter(user=skill.owner_id)) if skill and skill.owner_id else []
    return owner or list(able.filter(role=Role.ADMIN)) or list(able)
