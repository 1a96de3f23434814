import asyncio

import pytest

from ownwords.frames import OwnwordsError
from ownwords.wyoming.peers import is_allowed, parse_network


@pytest.mark.parametrize(
    ("peer", "listed", "home", "allowed"),
    [
        ("127.0.0.1", [], None, True),
        ("::1", [], None, True),
        ("192.0.2.5", [], None, False),
        ("192.0.2.5", [], "http://192.0.2.5:8123", True),
        ("192.0.2.6", [], "http://192.0.2.5:8123", False),
        ("192.0.2.6", ["2001:db8::/32", "192.0.2.1/24"], None, True),
        ("198.51.100.6", ["192.0.2.0/24"], None, False),
    ],
)
def test_only_this_computer_home_assistant_and_those_listed_may_connect(peer, listed, home, allowed):
    assert asyncio.run(is_allowed(peer, [*map(parse_network, listed)], home)) is allowed


def test_a_bad_network_is_explained():
    with pytest.raises(OwnwordsError, match="'kitchen' is not an address"):
        parse_network("kitchen")
