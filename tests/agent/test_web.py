import base64
import gzip
import itertools
import json
import ssl
import time
from dataclasses import replace
from datetime import datetime
from ipaddress import ip_address
from urllib.parse import parse_qs, quote

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from hypothesis import given, settings
from hypothesis import strategies as st

from cadau.errors import Forbidden, TooLarge, Unavailable
from conversations.agent import web
from conversations.agent.addresses import parse_networks
from conversations.agent.keyring import Key, Keyring
from conversations.agent.web import Request, Rules, send
from tests.agent.web_server import WebServer

VALUE = 'made/up+"value"&=4711'
BEARER = {"authorization": "Bearer ${TOKEN}"}


@pytest.fixture
def ledger():
    with WebServer() as server:
        yield server


@pytest.fixture
def other():
    with WebServer() as server:
        yield server


@pytest.fixture
def rules(ledger, other):
    keys = [Key("TOKEN", VALUE, (ledger.host,), granted=True), Key("UNGRANTED", "another-value", (ledger.host,))]
    return Rules((ledger.host, other.host), parse_networks("127.0.0.1"), Keyring(keys))


def test_a_secret_goes_in_spelled_for_its_place_and_is_masked_in_the_echo(ledger, rules):
    headers = BEARER | {"content-type": "application/json"}
    response = send(Request("POST", ledger.url + "/x?key=${TOKEN}", headers, '{"key": "${TOKEN}"}'), rules)
    (heard,) = ledger.heard
    assert heard.headers["Authorization"] == f"Bearer {VALUE}"
    assert parse_qs(heard.path.partition("?")[2]) == {"key": [VALUE]}
    assert json.loads(heard.body) == {"key": VALUE}
    assert "4711" not in rules.keyring.mask(response.text)


def test_basic_credentials_are_encoded_and_files_sent_as_a_form(ledger, rules):
    request = Request("POST", ledger.url, {"authorization": "Basic ann:${TOKEN}"}, form={"note": "发票"})
    send(replace(request, files={"scan": ("a.png", b"PNG", "image/png")}), rules)
    assert base64.b64decode(ledger.heard[0].headers["Authorization"].split()[1]).decode() == f"ann:{VALUE}"
    assert "发票".encode() in ledger.heard[0].body
    assert b'filename="a.png"' in ledger.heard[0].body


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text('abcXYZ019+/=&<"\\ é密', min_size=12, max_size=40), st.text("user:", max_size=5))
def test_no_common_spelling_of_a_value_survives_masking(value, prefix):
    keyring = Keyring([Key("KEY", value)])
    for echoed in (value, quote(value), json.dumps(value), base64.b64encode((prefix + value).encode()).decode()):
        assert "${KEY}" in keyring.mask(echoed)


@pytest.mark.parametrize(
    ("change", "cause"), [({"hosts": ()}, "not an allowed host"), ({"private_networks": ()}, "private address")]
)
def test_a_host_needs_both_the_admin_and_the_operator(ledger, rules, change, cause):
    with pytest.raises(Forbidden, match=cause):
        send(Request("GET", ledger.url), replace(rules, **change))
    assert not ledger.heard


def test_a_name_is_judged_by_what_it_resolves_to(ledger):
    with pytest.raises(Forbidden, match="private address"):
        send(Request("GET", f"http://localhost:{ledger.server_port}"), Rules((f"localhost:{ledger.server_port}",)))
    assert not ledger.heard


def test_the_checked_address_is_the_one_called_under_the_original_name(ledger, rules, monkeypatch):
    host = f"localhost:{ledger.server_port}"
    resolved = []
    monkeypatch.setattr(web, "_resolve", lambda origin: resolved.append(origin) or [ip_address("127.0.0.1")])
    send(Request("GET", f"http://{host}/", {"host": "other"}), replace(rules, hosts=(host,)))
    assert (len(resolved), ledger.heard[0].headers.get_all("Host")) == (1, [host])


@pytest.mark.parametrize(("name", "cause"), [("UNGRANTED", "not granted"), ("PATH", "not set")])
def test_only_a_granted_secret_is_filled_in(ledger, rules, name, cause):
    with pytest.raises(Forbidden, match=cause):
        send(Request("GET", ledger.url, {"x-key": f"${{{name}}}"}), rules)
    assert not ledger.heard


def test_a_secret_is_not_sent_to_another_allowed_host(other, rules):
    with pytest.raises(Forbidden, match="may be sent only to"):
        send(Request("GET", other.url, BEARER), rules)
    assert not other.heard


def test_a_redirect_keeps_headers_on_one_host_and_drops_them_for_another(ledger, other, rules):
    ledger.redirect("/old", "/new")
    ledger.redirect("/new", other.url)
    assert send(Request("GET", ledger.url + "/old", BEARER), rules).status_code == 200
    assert [heard.headers["Authorization"] for heard in ledger.heard + other.heard] == [f"Bearer {VALUE}"] * 2 + [None]


@pytest.mark.parametrize("query", [quote(VALUE, safe=""), "${TOKEN}"])
def test_a_redirect_cannot_carry_a_secret_in_its_address(ledger, other, rules, query):
    ledger.redirect("/", f"{other.url}/?key={query}")
    with pytest.raises(Forbidden) as refusal:
        send(Request("GET", ledger.url, BEARER), rules)
    assert not other.heard
    assert "4711" not in str(refusal.value)


def test_a_change_does_not_follow_a_redirect_to_another_host(ledger, other, rules):
    ledger.redirect("/", other.url, 307)
    with pytest.raises(Forbidden, match="redirected a change"):
        send(Request("POST", ledger.url, body="${TOKEN}"), rules)
    assert not other.heard


def test_each_redirect_must_be_to_an_allowed_host(ledger, other, rules):
    ledger.redirect("/", other.url)
    with pytest.raises(Forbidden, match="not an allowed host"):
        send(Request("GET", ledger.url), replace(rules, hosts=(ledger.host,)))
    assert not other.heard


def test_a_redirect_loop_ends(ledger, rules):
    ledger.redirect("/", "/")
    with pytest.raises(Unavailable, match="more than 5"):
        send(Request("GET", ledger.url), rules)


def test_the_size_cap_counts_unpacked_bytes(ledger, rules):
    ledger.routes["/"] = lambda request: (200, gzip.compress(b"0" * 2000), {"Content-Encoding": "gzip"})
    assert send(Request("GET", ledger.url), rules).content == b"0" * 2000
    with pytest.raises(TooLarge):
        send(Request("GET", ledger.url), replace(rules, max_bytes=1000))


def test_a_trickle_does_not_outlast_the_time_limit(ledger, rules):
    ledger.routes["/"] = lambda request: (200, (time.sleep(0.02) or b"." for _ in itertools.count()))
    with pytest.raises(Unavailable, match=r"within 0\.2 seconds"):
        send(Request("GET", ledger.url), replace(rules, seconds=0.2))


def test_a_method_override_counts_as_a_change():
    assert Request("GET", "https://a.example", {"x-http-method-override": "DELETE"}).changes_something
    assert not Request("GET", "https://a.example").changes_something


def test_a_certificate_is_checked_against_the_name_and_not_the_address(monkeypatch, tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2120, 1, 1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(Encoding.PEM)
    )
    (tmp_path / "pem").write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "pem")
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(cadata=certificate.decode())
    monkeypatch.setattr(web, "_trusted_certificates", lambda: trust)
    with WebServer(tls) as server:
        host = f"localhost:{server.server_port}"
        rules = Rules((host, server.host), parse_networks("127.0.0.1 ::1"))
        assert send(Request("GET", f"https://{host}/"), rules).status_code == 200
        with pytest.raises(Unavailable, match="CERTIFICATE_VERIFY_FAILED"):
            send(Request("GET", f"https://{server.host}/"), rules)
