"""The page's access needs, in every view."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from support.home_assistant import small_home
from support.live import house
from support.speech import takes

from ownwords.devices.computer import Computer
from ownwords.devices.loading import load_device
from ownwords.locale import PSEUDO

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
VIEWS = [
    "House",
    "Patience",
    "My own buttons",
    "Home Assistant",
    "Fan",
    "Computer",
    "Teach",
    "My words",
    "Settings",
]
MARKUP = "<img src=x> & <b>me</b>"

VIOLATIONS = """async () => {
  const rules = { "color-contrast-enhanced": { enabled: true } };
  const { violations } = await axe.run({ rules, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => id + node.html + node.failureSummary));
}"""
CRAMPED = """() => {
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const targets = [...root.querySelectorAll("button, a, input")].filter((it) => it.getClientRects().length);
  const name = (it) => it.textContent || it.name;
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  targets.forEach((one, index) => {
    const a = one.getBoundingClientRect();
    if (Math.min(a.width, a.height) < 63.9) faults.push(`small: ${name(one)}`);
    if (a.left < 0 || a.right > innerWidth) faults.push(`cut off: ${name(one)}`);
    for (const other of targets.slice(0, index)) {
      if (one.closest(".voice") !== other.closest(".voice")) continue; // the page scrolls under that panel
      const b = other.getBoundingClientRect();
      const gap = Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
      if (gap < 7.9) faults.push(`close: ${name(one)} and ${name(other)}`);
    }
  });
  return faults;
}"""
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const broken = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.parentElement.checkVisibility() || node.parentElement.closest(".unseen, code")) continue;
    for (const { 0: word, index } of node.data.matchAll(/(?<![.\\p{L}])\\p{L}{2,14}(?![.\\p{L}])/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(`broken: ${word}`);
    }
  }
  return broken;
}"""
WORDING = """() => {
  const texts = [document.title];
  for (const element of document.querySelectorAll("#app, #app *, dialog, dialog *")) {
    if (element.matches("code, [lang]")) continue;
    texts.push(...[...element.childNodes].map((node) => node.data ?? ""));
    texts.push(...["aria-label", "alt", "title"].map((name) => element.getAttribute(name) ?? ""));
    for (const part of ["::before", "::after"])
      texts.push(getComputedStyle(element, part).content.match(/"(.*)"/)?.[1] ?? "");
  }
  return texts;
}"""
UNTRANSLATED = re.compile(
    rf"ownwords|fan|speed|slow|fast|off|bazooka|Please come|{re.escape(MARKUP)}", re.IGNORECASE
)
"""Our name, the example device's words, and the user's own."""

# language, colours, text size, width, and the checks
LOOKS = [
    ("ar", "dark", 100, 320, (VIOLATIONS, CRAMPED)),
    ("de", "light", 140, 390, (CRAMPED, BROKEN_WORDS)),
    ("de", "light", 140, 1024, (CRAMPED, BROKEN_WORDS)),
    ("en", "dark", 100, 320, (CRAMPED, BROKEN_WORDS)),
    ("en", "light", 100, 1280, (VIOLATIONS, CRAMPED, BROKEN_WORDS)),
]


def names_in(view):
    """Home Assistant's own names for things, and its sentences, which are in the home's language."""
    if isinstance(view, dict):
        own = [view[key] for key in ("name", "area", "address") if isinstance(view.get(key), str)]
        return [*own, *view.get("examples", ()), *names_in(list(view.values()))]
    return [name for part in view for name in names_in(part)] if isinstance(view, list) else []


def stray_strings(window, session, names=()):
    """`names` are those that the user's home has given."""
    window.use_language(session, PSEUDO)
    texts = window.page.evaluate(WORDING)
    for name in sorted(names, key=len, reverse=True):
        texts = [text.replace(name, "") for text in texts]
    return [f"stray: {text}" for text in texts if re.search("[A-Za-z]", UNTRANSLATED.sub("", text))]


def faults_in(window, session, names=()):
    faults = stray_strings(window, session, names)
    for language, theme, size, width, checks in LOOKS:
        window.page.set_viewport_size({"width": width, "height": 800})
        if language != session.language.code:
            window.use_language(session, language)
        window.prefer(theme=theme, textSize=size)
        faults += [
            f"{language}, {width} px: {fault}" for check in checks for fault in window.page.evaluate(check)
        ]
    return faults


def test_every_view_is_translated_and_passes_axe_both_ways_with_large_targets_down_to_320_px(server, window):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm install`")
    session, page = server.session, window.page
    session.add_device(load_device(f"{ROOT / 'examples' / 'fan.py'}:Fan", session.assistant.profile))
    with session.device("my-buttons") as buttons:
        own = buttons.add(MARKUP, "Please come")
    for take in takes("bazooka", 2):
        session.assistant.demonstrate(np.pad(take, 4000), own.frame)
    for state in ("on", "off"):
        for take in takes(f"krandle {state}", 2):
            session.assistant.demonstrate(np.pad(take, 4000), house(state, "hall", "light"))
    session.add_device(Computer())
    session.assistant.wait()
    page.reload()
    page.evaluate(AXE.read_text(encoding="utf-8"))

    faults = {"welcome": faults_in(window, session)}
    window.enter(microphone=False)
    window.type("make the bedroom light blue")
    for view in VIEWS:
        window.visit(view)
        if view == "House":
            window.type("turn on the cooker")
        elif view == "Patience":
            window.button("No").click()
            window.pile(server.view("patience")["moves"][0]["from"]).click()
        elif view == "My own buttons":
            window.button(f"Teach {MARKUP}").click()
            window.says("Say your own words")
        elif view == "Home Assistant":
            window.button("Stop teaching").click()
            window.use_language(session, PSEUDO)  # an error stays as it was worded
            page.locator("main [type=submit]").click()
            expect(page.locator("main .error")).to_be_visible()
        elif view == "My words":
            expect(window.button(f"Delete {MARKUP}")).to_have_count(2)
            expect(page.locator("main img, main b")).to_have_count(0)
        faults[view] = faults_in(window, session)
    session.add_device(small_home(session.assistant.profile))
    window.visit("Home Assistant")
    expect(window.button("Disconnect")).to_be_visible()
    faults["entities"] = faults_in(
        window, session, ["Home", *names_in(session.devices["homeassistant"].view())]
    )
    for view, opener in (("House", "More for the bedroom"), ("My own buttons", "Add a button")):
        window.visit(view)
        window.button(opener).click()
        faults[opener] = faults_in(window, session)
        page.keyboard.press("Escape")
    found = [f"{place}: {fault}" for place in faults for fault in faults[place]]
    assert not found, "\n".join(found)

    page.locator("h1").evaluate("(it) => { it.ariaLabel = 'Hard-coded'; }")
    assert stray_strings(window, session) == ["stray: Hard-coded"]
    page.locator(".heading p").evaluate("(it) => { it.style.color = '#606060'; }")  # enough for 4.5:1 only
    assert [fault[:23] for fault in page.evaluate(VIOLATIONS)] == ["color-contrast-enhanced"]
