"""A real X server, with a window that receives what is sent."""

import subprocess
import sys
from contextlib import closing

import pytest
from support.home_assistant import eventually
from support.speech import say
from Xlib import X
from Xlib.display import Display

from ownwords.assistant.live.settings import SETTINGS_KEY
from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.store import definition_from
from ownwords.devices.computer import Computer, desktop
from ownwords.devices.computer.desktop import DESKTOP, Desktop
from ownwords.devices.computer.device import LONGEST_DRAG, SLOW, glided
from ownwords.devices.controls import STOP
from ownwords.devices.motion import TIME_LIMIT
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile

RIGHT, ENTER, CONTROL, PAGE_DOWN = 0xFF53, 0xFF0D, 0xFFE3, 0xFF56


@pytest.fixture
def desk(rooms, screen):
    """Movements follow the room's clock. Sentences can be typed, but only own words are listened for."""
    (profile := Profile(None)).update(SETTINGS_KEY, {"sentences": "none"})
    room = rooms([computer := Computer(clock=lambda: room.now)], profile)
    room.computer = computer
    room.session.wait()
    return room


def test_a_buttons_keys_text_and_clicks_reach_the_window_and_nothing_stays_down(screen):
    buttons = Buttons(Profile(None))
    steps = [{"keys": "right Ctrl + S"}, {"type": "Hi; $x"}, {"click": "double"}, {"click": "right"}]
    buttons.perform(buttons.save(definition_from({"name": "All", "steps": steps})).frame)
    assert screen.of("key") == [RIGHT, CONTROL, *map(ord, "sHi; $x")]
    assert sorted(screen.of("key up")) == sorted(screen.of("key"))
    assert screen.of("button") == screen.of("button up") == [1, 1, 3]


def test_a_digit_reaches_a_program_that_has_taken_it_as_a_shortcut(screen):
    """As switch software does."""
    with closing(Display()) as other:
        one = other.keysym_to_keycode(ord("1"))
        other.screen().root.grab_key(one, 0, False, X.GrabModeAsync, X.GrabModeAsync)
        other.sync()
        DESKTOP.press("1")
        other.sync()
        received = [other.next_event() for _ in range(other.pending_events())]
    assert [event.detail for event in received if event.type == X.KeyPress] == [one]


def test_a_new_keyboard_layout_is_followed(screen):
    """On a French keyboard, the key that was Z is W, which closes the window."""
    DESKTOP.press("ctrl+z")
    with closing(Display()) as other:
        z, w = (other.keysym_to_keycode(ord(letter)) for letter in "zw")
        rows = {code: other.get_keyboard_mapping(code, 1) for code in (z, w)}
        try:
            other.change_keyboard_mapping(z, rows[w])
            other.change_keyboard_mapping(w, rows[z])
            other.sync()
            screen.reset()
            DESKTOP.press("ctrl+z")
        finally:
            for code, row in rows.items():
                other.change_keyboard_mapping(code, row)
            other.sync()
    assert screen.of("key") == [CONTROL, ord("w")], "the window knows keys by the old layout"


def test_a_key_that_the_keyboard_lacks_is_named_and_nothing_stays_down(screen):
    with pytest.raises(OwnwordsError, match="no key “f20”"):
        DESKTOP.press("ctrl+f20")
    assert screen.of("key") == screen.of("key up") == [CONTROL]


def test_its_sentences_work_untrained(desk, screen):
    for text in ("press enter", "press page down", "again", "nudge left", "click", "right click"):
        desk.session.type(text)
    assert screen.of("key") == [ENTER, PAGE_DOWN, PAGE_DOWN]
    assert (screen.of("button"), screen.pointer) == ([1, 3], (385, 300))


def test_a_glide_lasts_until_stop(desk, screen):
    desk.session.type("mouse right")
    desk.now += 2
    eventually(lambda: screen.pointer == (400 + 2 * SLOW, 300))
    desk.session.type("stop")
    desk.now += 2
    assert desk.computer.moving() == ()
    assert screen.pointer == (400 + 2 * SLOW, 300)


def test_a_glide_gathers_speed_without_a_jump():
    speeds = [round(10 * (glided((tenth + 1) / 10) - glided(tenth / 10)), 6) for tenth in range(100)]
    assert (speeds[0], speeds[-1]) == (30, 240)
    assert speeds == sorted(speeds)


def test_a_scroll_ends_by_itself(desk, screen):
    desk.session.type("scroll down")
    desk.now += 1000
    eventually(lambda: not desk.computer.moving())
    assert screen.of("button") == [5] * round(1 + 2 * TIME_LIMIT)


def test_a_drag_outlasts_a_glide(desk, screen):
    desk.session.type("start dragging")
    desk.session.type("mouse down")
    desk.now += 1
    desk.session.type("stop")
    desk.session.type("nudge right")
    desk.session.type("drop it")
    assert screen.events == [("button", 1, (400, 300)), ("button up", 1, (415, 330))]


@pytest.mark.parametrize("ending", ["time", "microphone", "exit"])
def test_nothing_is_left_moving_or_held(desk, screen, ending):
    desk.session.type("start dragging")
    desk.session.type("mouse up")
    if ending == "time":
        desk.now += LONGEST_DRAG
    else:
        (desk.listener if ending == "microphone" else desk.session).close()
    eventually(lambda: not desk.computer.moving() and screen.of("button up") == [1])


def test_own_words_alone_reach_a_small_target_and_click_it(desk, screen):
    """The speech is synthetic. The user knows how the pointer glides, and that their stop takes a second."""
    ways = {"right": "zibble wock", "left": "hola sesamo", "down": "moo fanta", "up": "pippa lunk"}
    for direction, text in ways.items():
        desk.knows(text, Frame(f"pointer_{direction}"))
    desk.knows("crash ticky", Frame("left_click"))
    desk.knows("yabba dee", STOP)
    target = (640, 230)
    for axis, (back, on) in enumerate([("left", "right"), ("up", "down")]):
        for _ in range(5):
            if abs(distance := target[axis] - screen.pointer[axis]) < 20:
                break
            desk.say(say(ways[on if distance > 0 else back], speed=155), then=0)
            silent = desk.now
            while not desk.computer.moving():
                assert desk.now - silent < 5
                desk.wait(0.05)
            began = desk.now
            while glided(desk.now - began + 1) < abs(distance):
                desk.wait(0.05)
            desk.play(say("yabba dee", speed=165))
            desk.wait(2)
    desk.say(say("crash ticky", speed=155), then=2)
    [(_, button, clicked), _] = screen.events
    assert button == 1
    assert clicked == pytest.approx(target, abs=20)


def test_a_key_that_another_ownwords_sent_is_known_to_be_no_press(screen, monkeypatch):
    """The page refuses presses while `may_have_pressed`."""
    monkeypatch.setattr(desktop, "ECHO", 3600)
    script = "from ownwords.devices.computer.desktop import DESKTOP; DESKTOP.press('enter')"
    assert not Desktop().may_have_pressed
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Desktop().may_have_pressed and screen.of("key") == [ENTER]
    monkeypatch.setattr(desktop, "ECHO", 0)
    assert not Desktop().may_have_pressed
