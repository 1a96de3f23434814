"""Other sites are turned away, and a tablet gets in only by pairing. All of it on loopback."""

import http.client
import json
import os
import ssl
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
import pytest
from support.web import client, served
from websockets.exceptions import ConnectionClosed, InvalidStatus

from ownwords.frames import OwnwordsError
from ownwords.web import tablet


@pytest.fixture(scope="module")
def server(tmp_path_factory, whisper):
    with served(tmp_path_factory.mktemp("guard") / "user.profile", whisper, tablet="127.0.0.1") as running:
        yield running


def certificate(server):
    return Path(f"{server.session.assistant.profile.path}.tablet.pem")


def trusting(server):
    return ssl.create_default_context(cafile=certificate(server))


def fetch(server, path, headers=None, *, remote=False, method="GET", keyed=True):
    if remote:
        port = urlsplit(server.tablet).port
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=trusting(server))
    else:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        path += server.query if keyed and path != "/" else ""
        headers = (remembered(server, server.url) if keyed and path == "/" else {}) | (headers or {})
    with closing(connection):
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        response.body = response.read()
        return response


def remembered(server, link):
    response = fetch(server, link.removeprefix(server.origin), keyed=False)
    assert (response.status, response.getheader("location")) == (303, "/")
    assert "HttpOnly" in response.getheader("set-cookie")
    return {"Cookie": response.getheader("set-cookie").split(";")[0]}


def pair(server):
    link = urlsplit(json.loads(fetch(server, "/api/pairing").body)["link"])
    response = fetch(server, f"{link.path}?{link.query}", remote=True)
    assert (response.status, response.getheader("location")) == (303, "/")
    cookie = response.getheader("set-cookie")
    assert "HttpOnly" in cookie and "Secure" in cookie
    return {"Cookie": cookie.split(";")[0]}


def tablet_client(server, cookie):
    return client(
        f"https://{urlsplit(server.tablet).netloc}", ssl=trusting(server), additional_headers=cookie
    )


@pytest.mark.parametrize("path", ["/", "/?key=", "/?key=wr%C3%B6ng", "/api/export", "/api/pairing"])
def test_another_account_on_this_computer_gets_nothing(server, path):
    refused = fetch(server, path, {"Cookie": f"ownwords-{server.port}="}, keyed=False)
    assert refused.status == 403
    assert b"has no key" in refused.body
    with pytest.raises(InvalidStatus, match="403"), client(server.origin):
        pass


def test_the_link_that_opens_the_browser_works_once_and_is_remembered(server):
    cookie = remembered(server, server.launch)
    assert fetch(server, "/api/words", cookie, keyed=False).status == 200
    assert fetch(server, server.launch.removeprefix(server.origin), keyed=False).status == 403


def test_the_key_is_never_logged(server, caplog):
    caplog.set_level("INFO")
    with client(server.url):
        fetch(server, "/api/words")
    assert server.query not in caplog.text


def test_the_page_may_load_nothing_from_elsewhere_and_is_never_cached(server):
    page = fetch(server, "/")
    assert page.status == 200
    assert "default-src 'none'" in page.getheader("content-security-policy")
    assert "frame-ancestors 'none'" in page.getheader("content-security-policy")
    assert fetch(server, "/api/export").getheader("cache-control") == "no-store"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example:80"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "audio"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_another_sites_request_is_refused(server, headers):
    assert fetch(server, "/api/export").status == 200
    assert fetch(server, "/api/export", headers).status == 403


def test_another_site_may_link_to_the_page_but_not_frame_it(server):
    assert fetch(server, "/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status == 200
    assert fetch(server, "/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}).status == 403


@pytest.mark.parametrize("origin", [None, "null", "https://other.example", "http://127.0.0.1:1"])
def test_another_sites_websocket_is_refused(server, origin):
    with pytest.raises(InvalidStatus, match="403"), client(server.url, origin=origin):
        pass


def test_nothing_can_be_uploaded_and_only_the_pages_own_files_are_served(server):
    assert fetch(server, "/api/words", method="POST").status == 405
    assert fetch(server, "/static/../app.py").status == 404
    assert fetch(server, "/api/recordings/12345").status == 400
    assert fetch(server, f"/api/recordings/{10**30}").status == 422


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/export", "/pair", "/pair?key=wr%C3%B6ng"])
def test_an_unpaired_tablet_gets_nothing(server, path):
    refused = fetch(server, path, {"X-Forwarded-Proto": "http"}, remote=True)
    assert refused.status == 403
    assert b"not paired" in refused.body


def test_a_paired_tablet_works_until_it_is_unpaired(server):
    with pytest.raises(InvalidStatus, match="403"), tablet_client(server, {}):
        pass
    cookie = pair(server)
    assert fetch(server, "/", cookie, remote=True).status == 200
    assert fetch(server, "/", cookie | {"Origin": "https://other.example"}, remote=True).status == 403
    assert fetch(server, "/api/pairing.svg").status == 200
    assert fetch(server, "/api/pairing.svg", cookie, remote=True).status == 404
    with tablet_client(server, cookie) as remote, client(server.url) as local:
        assert remote.ask("act", frame="dealcard") is None
        assert "on the computer" in remote.ask("unpair")
        assert local.ask("unpair") is None
        with pytest.raises(ConnectionClosed):
            remote.until("nothing more")
    assert fetch(server, "/", cookie, remote=True).status == 403
    assert fetch(server, "/", pair(server), remote=True).status == 200


def test_the_certificate_is_private_and_kept_until_the_address_changes(tmp_path):
    path = tablet.certificate(tmp_path / "tablet.pem", "127.0.0.1")
    first = path.read_bytes()
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    assert tablet.certificate(path, "127.0.0.1").read_bytes() == first
    assert tablet.certificate(path, "127.0.0.2").read_bytes() != first
    path.write_text("damaged")
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(tablet.certificate(path, "127.0.0.1"))


def test_the_tablets_address_is_on_the_home_network_and_never_a_public_one(monkeypatch):
    def own(*addresses):
        adapter = ifaddr.Adapter("net", "net", [ifaddr.IP(address, 24, "net") for address in addresses])
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])

    own("127.0.0.1", "203.0.113.9", "172.17.0.1", "192.168.1.20")
    assert tablet.home_address() == "192.168.1.20"
    own("127.0.0.1", "203.0.113.9")
    with pytest.raises(OwnwordsError, match="no home network"):
        tablet.home_address()
    with pytest.raises(OwnwordsError, match="one of this computer's addresses"):
        tablet.checked_address("0.0.0.0")
