import logging
import socket
import traceback

import pytest

from ownwords.devices.buttons import webhook
from ownwords.frames import OwnwordsError

SECRET = "s3cret"


def test_a_call_carries_the_name_and_the_addresss_login(server):
    webhook.call(server.url.replace("//", "//ann:p%40ss@") + "/204/é?key=a%20b#part", "POST", 'Tea "now"')
    webhook.call(server.url + "/200", "GET", "Tea")
    assert server.requests == [
        ("POST", "/204/%C3%A9?key=a%20b", "Basic YW5uOnBAc3M=", b'{"button": "Tea \\"now\\""}'),
        ("GET", "/200", None, b""),
    ]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("500", "error 500"), ("307", "redirects"), ("echo", "no proper answer"), ("trickle", "did not answer")],
)
def test_a_failure_is_explained_without_the_address_and_is_not_retried(server, caplog, path, cause):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(OwnwordsError, match=cause) as failure:
        webhook.call(f"{server.url}/{path}/{SECRET}", "POST", "Help", 1 if path == "trickle" else 30)
    assert len(server.requests) == 1
    assert SECRET not in "".join(traceback.format_exception(failure.value)) + caplog.text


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
        webhook.parse(url.format(SECRET))
    assert SECRET not in str(failure.value)
