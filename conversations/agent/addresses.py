"""Where an agent's requests may go. Pure functions: nothing here resolves a name or opens a socket."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import TYPE_CHECKING

from cadau.errors import Forbidden, Invalid
from cadau.i18n import gettext as _

if TYPE_CHECKING:
    import httpx2

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

DEFAULT_PORTS = {"http": 80, "https": 443}
# Cloud metadata services outside the link-local range: Alibaba, Azure, Oracle, and AWS and Google over IPv6.
METADATA = {
    ip_address(text) for text in ("100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd20:ce::254")
}
NAT64 = IPv6Network("64:ff9b::/96")
GLOBAL_UNICAST = IPv6Network("2000::/3")
# Dot-separated labels of letters, digits, hyphens and underscores.
HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63}){0,20}")


@dataclass(frozen=True)
class Origin:
    scheme: str
    host: str
    port: int

    @property
    def name(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def __str__(self) -> str:
        return self.name if self.port == DEFAULT_PORTS[self.scheme] else f"{self.name}:{self.port}"


def parse_url(text: str) -> "httpx2.URL":
    """Parsed by the library that will send it, so the host that is checked is the host that is called."""
    import httpx2

    try:
        url = httpx2.URL(text.strip())
        host = origin_of(url).host if url.scheme in DEFAULT_PORTS else ""
    except (httpx2.InvalidURL, UnicodeError):
        host = ""
    if not (HOST_NAME.fullmatch(host) or _is_address(host)) or not 0 < origin_of(url).port < 65536:
        raise Invalid(_("“%(url)s” is not an http or https address.") % {"url": text[:200]})
    if url.userinfo:
        raise Invalid(_("An address may not hold a user name or password. Use an Authorization header."))
    return url


def origin_of(url: "httpx2.URL") -> Origin:
    port = DEFAULT_PORTS[url.scheme] if url.port is None else url.port
    return Origin(url.scheme, url.raw_host.decode("ascii").lower().removesuffix("."), port)


def clean_host(text: str) -> str:
    """`host`, `host:port` or `*.domain`, from one of those or from a pasted URL."""
    text = text.strip()
    scheme, rest = text.split("://", 1) if "://" in text else ("https", text)
    wildcard = "*." if rest.startswith("*.") else ""
    try:
        origin = origin_of(parse_url(f"{scheme}://{rest.removeprefix('*.')}"))
    except Invalid:
        origin = None
    if origin is None or (wildcard and ("." not in origin.host or _is_address(origin.host))):
        raise Invalid(
            _("“%(host)s” is not a host. Write it as api.example.com, api.example.com:8443 or *.example.com.")
            % {"host": text[:200]}
        )
    return f"{wildcard}{origin}"


def matches(origin: Origin, hosts: Iterable[str]) -> bool:
    """A host with no port stands for 80 and 443 alone, and `*.domain` for the names below the domain."""
    names = (str(origin), f"{origin.name}:{origin.port}")
    return any(name == host or (host.startswith("*.") and name.endswith(host[1:])) for host in hosts for name in names)


def parse_networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(part, strict=False) for part in text.replace(",", " ").split())
    except ValueError as error:
        raise Invalid(_("CADAU_PRIVATE_NETWORKS is not a list of networks: %(cause)s") % {"cause": error}) from None


def is_public(address: Address) -> bool:
    address = _unwrap(address)
    return address.is_global and (address.version == 4 or address in GLOBAL_UNICAST)


def check_address(address: Address, private_networks: Iterable[Network]) -> None:
    address = _unwrap(address)
    if address.is_link_local or address.is_multicast or address.is_unspecified or address in METADATA:
        raise Forbidden(_("%(address)s is a system address, which agents may never call.") % {"address": address})
    if not is_public(address) and not any(address in network for network in private_networks):
        raise Forbidden(
            _("%(address)s is a private address. An operator can allow it in CADAU_PRIVATE_NETWORKS.")
            % {"address": address}
        )


def _unwrap(address: Address) -> Address:
    """The IPv4 address that an IPv6 address stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or IPv6Address(address.packed)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
