"""Where a request's sender is: their address and their time zone."""

from collections.abc import Callable
from functools import cache
from ipaddress import ip_address
from zoneinfo import available_timezones

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]

_time_zones = cache(available_timezones)


def client_address(request: HttpRequest) -> str:
    """The nearest sender that is not one of our own proxies. What lies beyond it, the sender could have made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    nearest = "127.0.0.1"
    for hop in [request.META.get("REMOTE_ADDR", ""), *reversed(forwarded)]:
        try:
            address = ip_address(hop.strip())
        except ValueError:
            break
        address = getattr(address, "ipv4_mapped", None) or address
        nearest = str(address)
        if not any(address in network for network in settings.CADAU_TRUSTED_PROXIES):
            break
    return nearest


def local_time(get_response: Handler) -> Handler:
    """Show and read times in the zone that the browser left in a cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("timezone")
        if not zone or zone not in _time_zones():
            return get_response(request)
        with timezone.override(zone):
            return get_response(request)

    return middleware
