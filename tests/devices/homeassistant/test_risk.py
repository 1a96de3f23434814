import pytest
from support.home_assistant import THINGS, action, small_home, state

from ownwords.devices.homeassistant.home import Risk
from ownwords.devices.homeassistant.risk import ASK_LABEL, SAFE_LABEL, risk_of

STATES = {
    each["entity_id"]: each
    for each in (
        state("lock.front", "locked"),
        state("alarm_control_panel.house", "armed_away"),
        state("cover.big", "closed", device_class="garage"),
        state("cover.drive", "closed", device_class="gate"),
        state("cover.patio_door", "closed", device_class="blind"),
        state("switch.relay_2", "off", friendly_name="Garage opener"),
        state("switch.plug", "off", friendly_name="Reading lamp"),
        state("switch.lamp", "off", friendly_name="Plug 3"),
        state("button.b", "unknown"),
        state("cover.odd", "open"),
        state("light.garage", "off"),
        state("script.bedtime", "off"),
    )
}
for group, members in {
    "cover.all": ["cover.patio_door", "cover.big", "cover.all"],
    "scene.home": ["light.garage", "cover.all"],
    "scene.odd": ["light.garage", "switch.lamp"],
    "scene.cosy": ["light.garage", "switch.plug"],
}.items():
    STATES[group] = state(group, "on") | {"attributes": {"entity_id": members}}

GUARDS = ["lock.front", "alarm_control_panel.house", "cover.big", "cover.drive", "cover.all", "scene.home"]


@pytest.mark.parametrize("entity_id", GUARDS)
def test_no_label_makes_a_lock_an_entrance_or_an_alarm_safe_even_through_groups(entity_id):
    assert risk_of(entity_id, STATES, dict.fromkeys(STATES, (SAFE_LABEL,))) is Risk.ALWAYS


@pytest.mark.parametrize("entity_id", ["script.bedtime", "switch.relay_2"])
def test_what_might_open_a_door_asks_until_it_is_labelled_safe(entity_id):
    assert risk_of(entity_id, STATES, {}) is Risk.ALWAYS
    assert risk_of(entity_id, STATES, {entity_id: [SAFE_LABEL]}) is Risk.NONE


@pytest.mark.parametrize("entity_id", ["switch.plug", "light.garage", "cover.patio_door", "scene.cosy"])
def test_ordinary_things_do_not_ask_unless_labelled(entity_id):
    assert risk_of(entity_id, STATES, {}) is Risk.NONE
    assert risk_of(entity_id, STATES, {entity_id: [ASK_LABEL]}) is Risk.ALWAYS


@pytest.mark.parametrize("entity_id", ["switch.lamp", "button.b", "cover.odd", "scene.odd"])
def test_a_relay_whose_name_says_nothing_is_unfamiliar(entity_id):
    assert risk_of(entity_id, STATES, {}) is Risk.UNFAMILIAR
    assert risk_of(entity_id, STATES, {entity_id: [SAFE_LABEL]}) is Risk.NONE


def test_trust_lifts_only_unfamiliarity(profile):
    home = small_home(profile, [*THINGS, ("switch.oven", "Oven", None, "off", {})])
    for frame in (action("turn_on", "switch.oven"), action("unlock", "lock.front")):
        home.trust(frame)
        assert home.is_risky(frame) and not home.is_unfamiliar(frame)


def test_a_roomful_or_a_houseful_of_garage_doors_asks(profile):
    home = small_home(
        profile, [*THINGS, ("cover.small", "Small", "kitchen", "open", {"device_class": "garage"})]
    )
    for target in ("floor:down:garage", "home::garage", "area:garage:garage"):
        assert home.is_risky(action("open", target))
        assert home.is_risky(action("position", target, position="50"))
    assert not home.is_risky(action("open", "area:bedroom:blind"))
