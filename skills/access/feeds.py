from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import NotFound
from cadau.workspaces.access import Actor
from cadau.workspaces.models.token import Scope, Token


def feeds_of(actor: Actor) -> QuerySet[Token]:
    mine = Token.objects.filter(membership__workspace=actor.workspace, membership__user=actor.user)
    return mine.filter(scope=Scope.FEED, revoked_at=None).order_by("-pk")


def get_feed(actor: Actor, feed_id: int) -> Token:
    token = feeds_of(actor).filter(pk=feed_id).first()
    if token is None:
        raise NotFound(_("There is no such feed."))
    return token
