// Switch scanning. The highlight steps through groups of controls, by itself or by a second switch.
// Choosing a group steps through what is in it, and its last step leads back out.

import { msg } from "../language.js";
import { preferences, state, update } from "../state.js";
import { secondsUntilNextPress, showDropped } from "./repeats.js";
import { isMenu, itemsOf, same } from "./targets.js";

const ROUNDS_BEFORE_REST = 3;
/** A press this soon after the highlight jumped was meant for where it had been. */
const AFTER_JUMP_MS = 500;
/** A sound takes a few seconds to say and to recognise. */
const STEPS_REMEMBERED = 50;
const HINTS = { leave: msg("Press to go back out"), resting: msg("Press to scan again") };

/**
 * Where the highlight is on the page and in each dialog: the groups that have been entered, the item that
 * is offered, and whether it is offered as the way out. After a press, a `shortcut` to the menu is "due",
 * and one step later it is "offered".
 */
const places = new WeakMap();
/** {to, within, from, used}: the highlight was called to an element, and goes back when that has gone. */
let detour = null;
/** {place, within, until}: where the highlight has been by itself, since it was last `sentAt` somewhere. */
let passed = [];
let sentAt = Number.NEGATIVE_INFINITY;
let timer = null;
let rounds = 0;
let jumpedAt = Number.NEGATIVE_INFINITY;
let paused = false;
let moverFound = false;
let shown = null;

const active = () => preferences.switches > 0 && !paused;
/** A tablet's screen is one switch, whatever the settings say, until a second is pressed. */
const timed = () => preferences.switches === 1 || (preferences.clickIsSwitch && !moverFound);
const resting = () => timed() && rounds >= ROUNDS_BEFORE_REST;
const root = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;

/** The present place, found again in the page as it now is. What has gone gives way to its first neighbour. */
function locate() {
  if (detour && !detour.to.isConnected) endDetour();
  const before = places.get(root()) ?? { entered: [] };
  const top = itemsOf(root());
  const place = { entered: [], items: top };
  for (const old of before.entered) {
    const group = place.items.find((item) => same(item, old));
    if (!group) break;
    place.entered.push(group);
    place.items = group.items;
  }
  place.leaving = Boolean(before.leaving) && place.entered.length === before.entered.length;
  place.item = place.items.find((item) => before.item && same(item, before.item)) ?? place.items[0];
  place.menu = top.find(isMenu);
  place.shortcut = timed() && place.menu && !isMenu(place.item) && before.shortcut;
  places.set(root(), place);
  return place;
}

function endDetour() {
  const { to, from, used, within } = detour;
  detour = null;
  const { entered, item } = places.get(within);
  if (![...entered, item].some((each) => to.contains(each?.elements[0] ?? null))) return;
  places.set(within, from);
  if (!used) jumpedAt = performance.now();
}

/** The place as the user sees it. */
function offer() {
  const place = locate();
  return place.shortcut === "offered" ? { entered: [], item: place.menu } : place;
}

function go(place) {
  passed = [];
  sentAt = performance.now();
  arrive(place);
}

function arrive(place) {
  places.set(root(), place);
  stopTimer();
  refresh();
}

function stopTimer() {
  clearTimeout(timer);
  timer = null;
}

/** Draw the highlight. Call it whenever the page has changed. */
export function refresh() {
  for (const element of document.querySelectorAll("[data-highlight]")) delete element.dataset.highlight;
  const { item, entered, leaving } = active() ? offer() : {};
  const offered = leaving ? entered.at(-1) : item;
  if (!offered) {
    stopTimer();
    shown = null;
    return showHint(paused && HINTS.resting);
  }
  const look = resting() ? "resting" : leaving ? "leave" : offered.items ? "group" : "control";
  for (const element of offered.elements) element.dataset.highlight = look;
  showHint(HINTS[look]);
  const [first] = offered.elements;
  if (first !== shown) {
    stopTimer();
    shown = first;
    first.scrollIntoView({ block: "nearest" });
    if (!offered.items && !first.matches("input")) first.focus({ preventScroll: true });
    else document.activeElement.blur();
  }
  if (timed() && !resting()) timer ??= setTimeout(step, 1000 * secondsOnOffer());
  else stopTimer();
}

/** Nothing may go by while presses are being dropped. */
function secondsOnOffer() {
  const { scanSeconds } = preferences;
  return Math.max(scanSeconds, secondsUntilNextPress() + scanSeconds * 0.7);
}

function showHint(own) {
  for (const element of document.querySelectorAll("[data-hint]")) delete element.dataset.hint;
  if (state.hint || own) root().dataset.hint = state.hint ?? own;
}

function step() {
  const place = locate();
  const { entered, items, item, leaving, shortcut } = place;
  passed = [...passed.slice(-STEPS_REMEMBERED), { place, within: root(), until: performance.now() }];
  if (shortcut === "due") return arrive({ entered, item, leaving, shortcut: "offered" });
  const next = leaving ? undefined : items[items.indexOf(item) + 1];
  if (!next && !leaving && entered.length) return arrive({ entered, leaving: true });
  if (!next) rounds++;
  arrive({ entered, item: next });
}

/** The switch that moves was pressed. */
export function move() {
  moverFound = true;
  step();
  passed = [];
}

/** A sound chooses what was highlighted when it began, some `seconds` ago, if that is still there. */
export function chooseAsOf(seconds) {
  const moment = performance.now() - 1000 * seconds;
  const then = passed.find(({ until }) => until > moment);
  const gone = then && (then.within !== root() || !then.place.item?.elements[0].isConnected);
  if (gone || moment < Math.max(sentAt, jumpedAt)) return showDropped();
  if (then) places.set(root(), then.place);
  choose();
}

export function choose() {
  const { entered, item, leaving } = offer();
  const woken = resting();
  rounds = 0;
  if (performance.now() - jumpedAt < AFTER_JUMP_MS) return showDropped();
  if (woken || !item) return go({ entered, item, leaving, shortcut: "due" });
  if (leaving) return go({ entered: entered.slice(0, -1), shortcut: "due" });
  if (item.items) return go({ entered: [...entered, item] });
  const [control] = item.elements;
  if (detour) detour.used = true;
  go({ entered, item, shortcut: "due" });
  const start = control.closest("[data-scan-start]");
  if (start) scanFrom(start);
  if (control.matches("input")) update({ typingIn: control });
  else control.click();
}

/** Carry on from the first control in `element`. */
export function scanFrom(element) {
  if (active() && root().contains(element)) go({ ...placeOf(element, false), shortcut: "due" });
}

/** Offer `element` as a whole, unasked, and come back here when it has gone. */
export function scanAside(element) {
  if (preferences.switches === 0 || !root().contains(element)) return;
  const from = { ...locate(), shortcut: "due" };
  detour = { to: element, from, within: root(), used: false };
  jumpedAt = performance.now();
  go(placeOf(element, true));
}

function placeOf(element, whole) {
  const entered = [];
  let items = itemsOf(root());
  for (;;) {
    const around = items.find((item) => item.items && item.elements.some((each) => each.contains(element)));
    if (!around || (whole && around.elements[0] === element && !around.run)) break;
    entered.push(around);
    items = around.items;
  }
  rounds = 0;
  return { entered, item: items.find((item) => element.contains(item.elements[0])) };
}

export function pauseScanning(pause) {
  paused = pause;
  rounds = 0;
  refresh();
}
