"""Finding the real Home Assistant, connecting to it, and showing what it has."""

import io
import subprocess
import sys
from contextlib import closing

import pytest
from support.home_assistant import eventually, latest, real_action
from support.speech import say

from ownwords.devices import homeassistant
from ownwords.frames import OwnwordsError
from ownwords.web import tablet
from scripts.real_home_assistant.run import ISOLATED, RealHomeAssistant

ALARM = "alarm_control_panel.security"
# It runs in a network namespace that has only loopback, where it offers the real instance at one port.
FIND_AND_CONNECT = """
import asyncio, sys, threading
from zeroconf import ServiceInfo, Zeroconf
from ownwords.devices import homeassistant
from ownwords.devices.homeassistant.discovery import SERVICE_TYPE
from ownwords.profile import Profile
from scripts.real_home_assistant.tunnel import forwarding_to

socket_path, token, loop = sys.argv[1], input(), asyncio.new_event_loop()
threading.Thread(target=loop.run_forever, daemon=True).start()
for host, port in (("127.0.0.1", 80), ("127.0.0.2", 8123)):
    door = asyncio.start_server(forwarding_to(lambda: asyncio.open_unix_connection(socket_path)), host, port)
    asyncio.run_coroutine_threadsafe(door, loop).result()
    print(homeassistant.set_up(Profile.in_memory(), host, token).view()["address"])
with Zeroconf() as zeroconf:
    for name, url in (("Cottage", ""), ("Flat", "https://flat.example:8443/")):
        properties = {"location_name": name, "internal_url": url}
        info = ServiceInfo(SERVICE_TYPE, f"{name}.{SERVICE_TYPE}", 80, properties=properties,
                           server=f"{name}.local.", parsed_addresses=["127.0.0.1"])
        zeroconf.register_service(info, cooperating_responders=True)
    for found in homeassistant.discover():
        print(found.name, found.address)
"""


def test_a_bare_name_is_tried_at_both_ports_and_announced_instances_are_found(server):
    command = [*ISOLATED, sys.executable, "-c", FIND_AND_CONNECT, server.folder / "api.sock"]
    run = subprocess.run(command, input=server.tokens["admin"], capture_output=True, text=True, timeout=180)
    assert run.stdout.splitlines() == [
        *("http://127.0.0.1", "http://127.0.0.2:8123"),
        *("Cottage http://127.0.0.1:80", "Flat https://flat.example:8443"),
    ], run.stderr


def test_https_works_with_a_trusted_certificate_and_never_without(server, profile, tmp_path, monkeypatch):
    certificate = tablet.certificate(tmp_path / "home.pem", "127.0.0.1")
    with RealHomeAssistant(f"http: {{ssl_certificate: {certificate}, ssl_key: {certificate}}}") as secure:
        address, token = secure.address.replace("http:", "https:"), secure.tokens["admin"]
        with pytest.raises(OwnwordsError, match=r"No secure connection.*CERTIFICATE_VERIFY_FAILED"):
            homeassistant.set_up(profile, address, token)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with closing(homeassistant.set_up(profile, address, token)) as real:
            assert real.perform(real_action(real, "turn_on", "light.bed_light")).reply.endswith(": done.")


def test_a_new_token_keeps_the_room_and_the_language_and_the_room_is_shown(server, profile, cli, monkeypatch):
    def connect(user, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(server.tokens[user]))
        return cli("homeassistant", "connect", server.address, "--profile", profile.path, *options).out

    server.ask("config/area_registry/create", name="Boudoir")
    connect("admin", "--area", "boudoir", "--language", "nl")
    assert "The microphone is in Boudoir." in connect("helper")
    with closing(homeassistant.load(profile, wait=True)) as real:
        assert (real.view()["area"], real.language) == ("boudoir", "nl")
    assert "microphone" not in connect("helper", "--area", "")


def test_a_command_for_what_is_not_exposed_says_so(server, session):
    session.type("unlock the kitchen door")
    session.hear(say("unlock the kitchen door", speed=140))
    notices = [event["text"] for event in session.events if event["type"] == "notice"]
    assert [text.partition(".")[0] for text in notices] == ["Kitchen Door is not exposed to Assist"] * 2
    assert latest(session, "unknown_words") is None and latest(session, "question") is None


def test_rows_show_states_in_words(server, real):
    server.press("scene.turn_on", "scene.cosy")
    server.press("climate.set_hvac_mode", "climate.ecobee", hvac_mode="heat_cool")
    server.press("light.turn_on", "light.bed_light", brightness_pct=40)
    real.link.ready()
    shown = {row["name"]: row["summary"] for row in real.view()["entities"]}
    assert (shown["Cosy"], shown["Ecobee"], shown["Bed Light"]) == ("", "heating or cooling", "on, 40%")
    assert [text for text in shown.values() if "_" in text or ":" in text] == []


def test_an_alarm_that_needs_a_code_is_offered_only_once_home_assistant_keeps_one(server, real):
    def row():
        return next(row for row in real.view()["entities"] if row["name"] == "Security")

    arm = real_action(real, "arm_away", ALARM)
    assert (row()["actions"], row()["needs_code"]) == ([], True)
    with pytest.raises(OwnwordsError, match="Security needs a code"):
        real.perform(arm)
    try:
        server.amend(ALARM, options_domain="alarm_control_panel", options={"default_code": "1234"})
        eventually(lambda: row()["actions"])
        outcome = real.perform(arm)
        assert outcome.reply.endswith(": under way.")
        outcome.undo()
        assert server.state(ALARM)["state"] == "disarmed"
        server.amend(ALARM, options_domain="alarm_control_panel", options={"default_code": "0"})
        with pytest.raises(OwnwordsError, match=r"Home Assistant refused.*code"):
            real.perform(arm)
    finally:
        server.amend(ALARM, options_domain="alarm_control_panel", options=None)
