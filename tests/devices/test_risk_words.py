import pytest

from ownwords.devices.risk_words import sounds_harmless, sounds_risky
from ownwords.locale import languages


@pytest.mark.parametrize(
    "name",
    [
        *(
            "heaters",
            "Heater 2",
            "heater2",
            "garagentor",
            "Herd",
            "Haustür",
            "haustur",
            "Heizlüfter",
            "Voordeur",
        ),
        *(
            "CV-ketel",
            "Portail",
            "Chauffe-eau",
            "Portón",
            "calefacción",
            "السخان",
            "باب المرآب",
            "车库门",
            "电暖器",
        ),
        "Oven light",
    ],
)
def test_doors_and_hot_things_are_known_in_every_language(name):
    assert sounds_risky(name) and not sounds_harmless(name)


@pytest.mark.parametrize("name", ["Stehlampe", "Kerstverlichting", "Lámpara", "TV", "台灯", "المصباح"])
def test_lamps_and_the_like_are_harmless(name):
    assert sounds_harmless(name)


@pytest.mark.parametrize("name", ["Monitor", "Motor", "Outdoor plug", "Clock", "Sonoff 3", ""])
def test_other_names_say_nothing(name):
    assert not sounds_risky(name) and not sounds_harmless(name)


def test_every_language_has_its_words():
    assert [code for code, each in languages().items() if not (each.folder / "risk.yaml").exists()] == []
