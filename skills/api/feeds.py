from typing import Any

from django.urls import path, reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.errors import NotFound
from cadau.workspaces.actions.tokens import revoke_token
from cadau.workspaces.links import absolute_url
from cadau.workspaces.models.token import Scope
from cadau.workspaces.people import get_token, tokens_for
from skills import feed
from skills.actions.feeds import DEFAULT_DAYS, MAX_DAYS, create_feed


class FeedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    last_used_at = serializers.DateTimeField(allow_null=True)


class FeedWithAddressSerializer(FeedSerializer):
    url = serializers.CharField(help_text="For `npx skills add`. It holds the token, and is shown only this once.")


class NewFeedSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100, default="Feed")
    expires_in_days = serializers.IntegerField(source="days", min_value=1, max_value=MAX_DAYS, default=DEFAULT_DAYS)


def show_feed(token: Any) -> Any:
    return FeedSerializer(token).data


class FeedList(View):
    @extend_schema(operation_id="list_feeds", parameters=PAGING, responses=page_of(FeedSerializer))
    def get(self, request: Request) -> Response:
        """Your live feeds, and for an admin everyone's, newest first."""
        return self.paged(tokens_for(self.actor).filter(scope=Scope.FEED), show_feed)

    @extend_schema(operation_id="create_feed", request=NewFeedSerializer, responses={201: FeedWithAddressSerializer})
    def post(self, request: Request) -> Response:
        """Make a read-only, expiring address from which clients install the workspace's active skills."""
        token, secret = create_feed(actor=self.actor, **self.validated(NewFeedSerializer))
        return Response(show_feed(token) | {"url": absolute_url(reverse("feed", args=[secret]), request)}, 201)


class FeedDetail(View):
    @extend_schema(operation_id="revoke_feed", responses={204: None})
    def delete(self, request: Request, feed_id: int) -> Response:
        token = get_token(self.actor, feed_id)
        if token.scope != Scope.FEED:
            raise NotFound(_("There is no such feed."))
        revoke_token(actor=self.actor, token=token)
        return Response(status=204)


urlpatterns = [
    path("feeds", FeedList.as_view(), name="feeds"),
    path("feeds/<int:feed_id>", FeedDetail.as_view(), name="feed"),
]
site_urlpatterns = feed.urlpatterns
