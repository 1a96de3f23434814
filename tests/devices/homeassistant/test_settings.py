import json
import socket
import threading
from contextlib import contextmanager

import pytest
from pydantic import SecretStr
from websockets.sync.server import serve

from ownwords.devices import homeassistant
from ownwords.devices.homeassistant.discovery import Instance
from ownwords.devices.homeassistant.settings import (
    Settings,
    parse_address,
    parse_token,
    read_settings,
    settings_path,
    write_settings,
)
from ownwords.frames import OwnwordsError

TOKEN = "eyJhbGciOi." + "secret" * 20 + ".signature"


@contextmanager
def answering(handler, **options):
    with serve(handler, "127.0.0.1", 0, **options) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("homeassistant.local", "http://homeassistant.local:8123 http://homeassistant.local"),
        ("http://homeassistant.local", "http://homeassistant.local"),
        (" 192.168.1.5:8124\n", "http://192.168.1.5:8124"),
        ("https://home.example.org/lovelace/0?edit=1", "https://home.example.org"),
        ("HTTP://[fd00::5]:8123/", "http://[fd00::5]:8123"),
    ],
)
def test_addresses_are_taken_as_people_paste_them(typed, address):
    assert parse_address(typed) == address.split()


@pytest.mark.parametrize("typed", ["", "ftp://home", "home:port", "http://me:secret@home", "my home", TOKEN])
def test_a_bad_address_is_refused_without_being_repeated(typed):
    with pytest.raises(OwnwordsError, match="not an address") as refusal:
        parse_address(typed)
    assert "secret" not in str(refusal.value)


def test_with_no_address_even_the_only_instance_found_must_be_chosen(cli, monkeypatch):
    monkeypatch.setattr(homeassistant, "discover", lambda: [Instance("Cottage", "http://127.0.0.1:9")])
    ran = cli("homeassistant", "connect")
    assert ran.code and "1. Cottage, at http://127.0.0.1:9" in ran.out and "give one of these" in ran.err


def test_a_token_is_taken_from_a_file_as_editors_save_it():
    assert parse_token(f"\ufeff{TOKEN}\r\n").get_secret_value() == TOKEN
    with pytest.raises(OwnwordsError, match="Long-lived access tokens"):
        parse_token(" \n")


def test_the_token_is_kept_for_its_owner_only_even_over_a_readable_file(profile):
    settings = Settings(address="http://127.0.0.1:9", token=SecretStr(TOKEN))
    settings_path(profile).touch(0o644)
    write_settings(profile, settings)
    assert settings_path(profile).stat().st_mode & 0o077 == 0
    assert read_settings(profile) == settings
    assert TOKEN not in repr(settings)
    homeassistant.forget(profile)
    assert homeassistant.load(profile) is None


def test_a_damaged_file_is_named_and_not_quoted(profile):
    settings_path(profile).write_text(json.dumps({"token": TOKEN}))
    with pytest.raises(OwnwordsError, match="damaged") as refusal:
        homeassistant.load(profile)
    assert "secret" not in str(refusal.value)


def test_nothing_is_kept_when_nobody_is_at_the_address(profile):
    with socket.socket() as unused, pytest.raises(OwnwordsError, match="Cannot reach"):
        unused.bind(("127.0.0.1", 0))
        homeassistant.set_up(profile, f"127.0.0.1:{unused.getsockname()[1]}", TOKEN)
    assert not settings_path(profile).exists()


@pytest.mark.parametrize("greeting", ["hello", "[]", '{"type": "welcome"}'])
def test_a_server_that_is_not_home_assistant_is_never_sent_the_token(profile, greeting):
    received = []

    def stranger(client):
        client.send(greeting)
        received.extend(client)

    with answering(stranger) as address, pytest.raises(OwnwordsError, match="not as Home Assistant does"):
        homeassistant.set_up(profile, address, TOKEN)
    assert received == []


def test_the_token_does_not_follow_a_redirect(profile):
    reached = []

    def redirect(client, _):
        response = client.respond(302, "")
        response.headers["Location"] = f"ws://{elsewhere}/api/websocket"
        return response

    with (
        answering(reached.append) as elsewhere,
        answering(reached.append, process_request=redirect) as address,
        pytest.raises(OwnwordsError, match="not as Home Assistant does"),
    ):
        homeassistant.set_up(profile, address, TOKEN)
    assert reached == []


def test_a_token_that_is_refused_is_not_tried_again(profile):
    attempts = []

    def refusing(client):
        client.send('{"type": "auth_required"}')
        attempts.append(client.recv())
        client.send('{"type": "auth_invalid"}')

    with answering(refusing) as address:
        write_settings(profile, Settings(address=f"http://{address}", token=SecretStr(TOKEN)))
        before = set(threading.enumerate())
        home = homeassistant.load(profile)
        for thread in set(threading.enumerate()) - before:
            if thread.name == "home-assistant":
                thread.join(60)
    assert len(attempts) == 1
    assert "does not accept this token" in home.view()["message"]
