"""An agent's HTTP request. Each hop is checked, and connects to the very address that was checked."""

import base64
import html
import socket
import ssl
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from ipaddress import ip_address
from typing import Any

import httpx2

from cadau.deadline import Deadline
from cadau.errors import Forbidden, Invalid, TooLarge, Unavailable
from cadau.i18n import gettext as _
from conversations.agent import addresses
from conversations.agent.addresses import Address, Network, Origin
from conversations.agent.keyring import Keyring, in_json, in_url, names_in
from conversations.agent.limits import REQUEST_SECONDS

CONNECT_SECONDS = 8
MAX_BYTES = 10 * 1024 * 1024
MAX_REDIRECTS = 5
READING_METHODS = ("GET", "HEAD", "OPTIONS")
METHODS = (*READING_METHODS, "POST", "PUT", "PATCH", "DELETE")
# These decide where a request goes or how it is framed, so the caller does not set them.
OWN_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "upgrade", "accept-encoding", "expect"}
METHOD_OVERRIDES = {"x-http-method", "x-http-method-override", "x-method-override"}


@dataclass(frozen=True)
class Request:
    """As the model wrote it, with placeholders where secrets go. Header names are lower case."""

    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str = ""
    form: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, tuple[str, bytes, str]] = field(default_factory=dict)  # field: name, content, media type

    @property
    def origin(self) -> Origin:
        return addresses.origin_of(addresses.parse_url(self.url))

    @property
    def changes_something(self) -> bool:
        overridden = METHOD_OVERRIDES & set(self.headers) or "_method=" in self.url.lower()
        return self.method not in READING_METHODS or bool(overridden or self.body or self.form or self.files)

    @property
    def secret_names(self) -> list[str]:
        return names_in(self.url, *self.headers.values(), self.body, *self.form.values())


@dataclass(frozen=True)
class Rules:
    hosts: tuple[str, ...]
    private_networks: tuple[Network, ...] = ()
    keyring: Keyring = field(default_factory=Keyring)
    seconds: float = REQUEST_SECONDS
    max_bytes: int = MAX_BYTES
    on_send: Callable[[Request], None] | None = None  # hears of each hop that passed every check


def check(request: Request, rules: Rules) -> None:
    """Refuse what can be refused without the network, so that nobody is asked to confirm it."""
    if request.method not in METHODS:
        raise Invalid(_("The method must be one of %(methods)s.") % {"methods": ", ".join(METHODS)})
    origin = request.origin
    if not addresses.matches(origin, rules.hosts):
        raise Forbidden(
            _("%(host)s is not an allowed host. An admin can allow it under Settings, Hosts.") % {"host": origin}
        )
    for name in request.secret_names:
        rules.keyring.check(name, origin)


def send(request: Request, rules: Rules) -> httpx2.Response:
    """The last hop's response, read whole. Its content may hold secret values: mask it before showing it."""
    too_slow = _("The request did not finish within %(seconds)g seconds.") % {"seconds": rules.seconds}
    with Deadline(rules.seconds) as deadline:
        for _hop in range(MAX_REDIRECTS + 1):
            check(request, rules)
            try:
                response = _exchange(request, rules, deadline)
            except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
                if deadline.passed or isinstance(error, httpx2.ReadTimeout):
                    raise Unavailable(too_slow) from None
                raise Unavailable(
                    _("The request to %(host)s failed: %(cause)s")
                    % {"host": request.origin, "cause": rules.keyring.mask(str(error)) or type(error).__name__}
                ) from None
            if deadline.passed:
                raise Unavailable(too_slow)
            if not response.has_redirect_location:
                return response
            request = _redirected(request, response, rules.keyring)
    raise Unavailable(_("The request was redirected more than %(limit)s times.") % {"limit": MAX_REDIRECTS})


def _redirected(request: Request, response: httpx2.Response, keyring: Keyring) -> Request:
    location = response.headers["Location"]
    if names_in(location):
        raise Forbidden(_("The server redirected to an address that asks for a secret."))
    try:
        target = str(response.request.url.join(location))
    except httpx2.InvalidURL:
        target = location
    # A secret that the server copied into the address becomes its placeholder, and is checked for the next host.
    following = replace(request, url=keyring.mask(target))
    if response.status_code in (301, 302, 303) and request.method != "HEAD":
        kept = {name: value for name, value in request.headers.items() if name not in METHOD_OVERRIDES}
        following = Request("GET", following.url, kept)
    if following.origin == request.origin:
        return following
    if following.changes_something:
        raise Forbidden(
            _("The server redirected a change to another host, %(host)s. It was not sent there.")
            % {"host": following.origin}
        )
    return replace(following, headers={})


def _exchange(request: Request, rules: Rules, deadline: Deadline) -> httpx2.Response:
    origin = request.origin
    candidates = _resolve(origin)
    for address in candidates:
        addresses.check_address(address, rules.private_networks)
        if request.secret_names and origin.scheme == "http" and addresses.is_public(address):
            raise Forbidden(_("A secret is sent to a public address only over https."))

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            deadline.watch(details["return_value"].get_extra_info("socket"))

    filled = _filled(request, rules.keyring)
    if rules.on_send:
        rules.on_send(request)
    timeout = httpx2.Timeout(rules.seconds, connect=min(rules.seconds, CONNECT_SECONDS))
    extensions = {"timeout": timeout.as_dict(), "sni_hostname": origin.host, "trace": trace}
    # A bare transport has no proxy, cookies or redirects of its own, and logs no address.
    with httpx2.HTTPTransport(verify=_trusted_certificates()) as transport:
        for address in candidates:
            url = filled.url.copy_with(host=str(address))
            pinned = httpx2.Request(filled.method, url, headers=filled.headers, stream=filled.stream)
            pinned.extensions.update(extensions)
            try:
                response = transport.handle_request(pinned)
                break
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                if address == candidates[-1] or deadline.passed:
                    raise
        with closing(response):
            content = _read(response, rules.max_bytes)
    headers = [(name, value) for name, value in response.headers.raw if name.lower() != b"content-encoding"]
    return httpx2.Response(response.status_code, headers=headers, content=content, request=filled)


def _resolve(origin: Origin) -> list[Address]:
    found = socket.getaddrinfo(origin.host, origin.port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def _filled(request: Request, keyring: Keyring) -> httpx2.Request:
    origin = request.origin
    headers = {"user-agent": "Cadau", "accept": "*/*", "accept-encoding": "gzip"}
    headers |= {name: keyring.fill(value, origin) for name, value in request.headers.items() if name not in OWN_HEADERS}
    scheme, _space, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic" and ":" in credentials:
        # The model cannot encode a password that it never sees.
        headers["authorization"] = f"Basic {base64.b64encode(credentials.encode()).decode()}"
    if request.form or request.files:
        headers.pop("content-type", None)
    return httpx2.Request(
        request.method,
        addresses.parse_url(keyring.fill(request.url, origin, in_url)),
        headers=httpx2.Headers(headers, encoding="utf-8"),
        content=keyring.fill(request.body, origin, _escape_for(headers.get("content-type", ""))) or None,
        data={name: keyring.fill(value, origin) for name, value in request.form.items()},
        files=request.files,
    )


def _escape_for(content_type: str) -> Callable[[str], str]:
    escapes: dict[str, Callable[[str], str]] = {"json": in_json, "urlencoded": in_url, "xml": html.escape}
    return next((escape for kind, escape in escapes.items() if kind in content_type.lower()), str)


def _read(response: httpx2.Response, max_bytes: int) -> bytes:
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > max_bytes:
            raise TooLarge(_("The response is over %(limit)s bytes. Ask for less.") % {"limit": f"{max_bytes:,}"})
    return bytes(content)


@cache
def _trusted_certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
