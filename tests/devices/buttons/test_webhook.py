import logging
import socket
import ssl
import threading
import traceback

import pytest
from support.home_assistant import eventually

from ownwords.devices.buttons import webhook
from ownwords.frames import OwnwordsError
from ownwords.web import tablet

SECRET = "s3cret"


def test_a_call_carries_the_name_and_the_addresss_login_through_no_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    webhook.call(server.url.replace("//", "//ann:p%40ss@") + "/204/é?key=a%20b#part", "POST", 'Tea "now"')
    webhook.call(server.url + "/200", "GET", "Tea")
    assert server.requests == [
        ("POST", "/204/%C3%A9?key=a%20b", "Basic YW5uOnBAc3M=", b'{"button":"Tea \\"now\\""}'),
        ("GET", "/200", None, b""),
    ]


@pytest.mark.parametrize("method", webhook.METHODS)
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("500", "error 500"),
        ("307", "redirects"),
        ("echo", "no proper answer"),
        ("drop", "no proper answer"),
        ("trickle", "did not answer"),
    ],
)
def test_a_failure_is_explained_without_the_address_and_is_not_retried(server, caplog, method, path, cause):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(OwnwordsError, match=cause) as failure:
        webhook.call(f"{server.url}/{path}/{SECRET}", method, "Help", 1 if path == "trickle" else 30)
    assert len(eventually(lambda: server.requests)) == 1
    assert SECRET not in "".join(traceback.format_exception(failure.value)) + caplog.text


def test_a_name_look_up_that_hangs_is_given_up(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: released.wait() and [])
    try:
        with pytest.raises(OwnwordsError, match="did not answer"):
            webhook.call("http://bell.invalid/", "POST", "Help", 0.1)
    finally:
        released.set()


def test_a_certificate_must_be_trusted(server, tmp_path, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate := tablet.certificate(tmp_path / "hook.pem", "127.0.0.1"))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http", "https") + "/200"
    with pytest.raises(OwnwordsError, match="certificate is not trusted"):
        webhook.call(url, "POST", "Help", 30)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    webhook.call(url, "POST", "Help", 30)
    assert len(server.requests) == 1


def test_a_server_that_is_down_is_reported():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(OwnwordsError, match=r"refused|did not answer"):
            webhook.call(f"http://127.0.0.1:{closed.getsockname()[1]}/", "POST", "Help")


def test_https_never_falls_back_to_plain_text(server):
    with pytest.raises(OwnwordsError, match=r"secure connection|could not be reached"):
        webhook.call(server.url.replace("http", "https") + "/200", "POST", "Help")
    assert server.requests == []


@pytest.mark.parametrize(
    "url",
    ["file:///{}", "ftp://host/{}", "host/{}", "http:///{}", "http://host:{}", "http://[{}", "http://a/\n{}"],
)
def test_only_a_web_address_is_taken(url):
    with pytest.raises(OwnwordsError, match="address") as failure:
        webhook.check(url.format(SECRET))
    assert SECRET not in str(failure.value)
