"""The rules as pure functions: no address here is ever contacted."""

from ipaddress import ip_address

import pytest

from cadau.errors import Forbidden, Invalid
from conversations.agent.addresses import check_address, clean_host, matches, origin_of, parse_networks, parse_url

PRIVATE = ["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "0.1.2.3", "::1", "fd00::1", "fec0::1"]
WRAPPED = ["::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::", "::127.0.0.1"]
SYSTEM = ["169.254.169.254", "::ffff:169.254.169.254", "fe80::1%eth0", "100.100.100.200", "fd00:ec2::254", "0.0.0.0"]
EVERYTHING = parse_networks("0.0.0.0/0, ::/0")


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_a_public_address_needs_no_permission(address):
    assert check_address(ip_address(address), ()) is None


@pytest.mark.parametrize("address", PRIVATE + WRAPPED)
def test_a_private_address_needs_the_operator(address):
    with pytest.raises(Forbidden, match="CADAU_PRIVATE_NETWORKS"):
        check_address(ip_address(address), parse_networks("192.168.7.0/24"))
    check_address(ip_address(address), EVERYTHING)


@pytest.mark.parametrize("address", [*SYSTEM, "224.0.0.1", "168.63.129.16", "::"])
def test_a_system_address_is_refused_whatever_the_operator_allows(address):
    with pytest.raises(Forbidden, match="never"):
        check_address(ip_address(address), EVERYTHING)


@pytest.mark.parametrize(
    ("typed", "host"),
    [
        (" API.Example.com. ", "api.example.com"),
        ("https://api.example.com/v1/x?next=http://other.example", "api.example.com"),
        ("http://ledger:8000/", "ledger:8000"),
        ("example.com:443", "example.com"),
        ("*.example.com", "*.example.com"),
        ("[::1]:8000", "[::1]:8000"),
        ("例子.example", "xn--fsqu00a.example"),
    ],
)
def test_a_host_is_taken_as_people_type_it(typed, host):
    assert clean_host(typed) == host


@pytest.mark.parametrize("typed", ["", "*", "*.com", "a b.com", "a.*.com", "ftp://a.com", "a.com:99999", "u@a.com"])
def test_what_is_no_host_is_refused(typed):
    with pytest.raises(Invalid, match="not a host"):
        clean_host(typed)


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://api.example.com/x", True),
        ("http://API.example.com./x", True),
        ("https://api.example.com:8443/", False),
        ("http://api.example.com:443/", False),
        ("https://api.example.com.other.example/", False),
        ("https://a.b.corp.example/", True),
        ("https://corp.example/", False),
        ("https://notcorp.example/", False),
        ("http://ledger:8000/", True),
        ("http://ledger/", False),
    ],
)
def test_a_host_matches_by_whole_name_and_port(url, allowed):
    assert matches(origin_of(parse_url(url)), ["api.example.com", "*.corp.example", "ledger:8000"]) is allowed


@pytest.mark.parametrize(
    "url", ["file:///x", "/x", "https://a.example@b.example/", "https://${TOKEN}.a.example/", "http://a.example:0/"]
)
def test_an_unclear_address_is_refused(url):
    with pytest.raises(Invalid):
        parse_url(url)
