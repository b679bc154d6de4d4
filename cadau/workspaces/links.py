from django.conf import settings
from django.http import HttpRequest


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """A link for use outside the page: under the public URL, or else where the request came in."""
    if settings.CADAU_PUBLIC_URL or request is None:
        return settings.CADAU_PUBLIC_URL + path
    return request.build_absolute_uri(path)
