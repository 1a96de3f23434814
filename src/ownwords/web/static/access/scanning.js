// Switch scanning. The highlight steps through groups of controls, by itself or by a second switch.
// Choosing a group steps through what is in it, and its last step leads back out.

import { preferences, update } from "../state.js";

const TARGETS = "button, a[href], input";
const PASSED_OVER = '[aria-disabled="true"], [data-scan-skip]';
/** A longer run of controls is split, so that reaching one takes about 2√n steps and not n. */
const LONGEST_RUN = 9;
const ROUNDS_BEFORE_REST = 3;
/** A press this soon after the highlight jumped was meant for where it had been. */
const AFTER_JUMP_MS = 500;

/**
 * Where the highlight is on the page and in each dialog: the groups that have been entered, the item that
 * is offered, and whether it is offered as the way out. An item is {elements}; a group also has {items}.
 */
const places = new WeakMap();
let timer = null;
let rounds = 0;
let jumpedAt = Number.NEGATIVE_INFINITY;
let paused = false;
let shown = null;

const active = () => preferences.switches > 0 && !paused;
const resting = () => preferences.switches === 1 && rounds >= ROUNDS_BEFORE_REST;
const root = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
const same = (a, b) => a.elements[0] === b.elements[0] && !a.items === !b.items && a.run === b.run;

function itemsIn(container) {
  return [...container.children].flatMap((element) => {
    if (element.matches(TARGETS)) {
      return element.matches(PASSED_OVER) || !element.getClientRects().length
        ? []
        : [{ elements: [element] }];
    }
    const items = itemsIn(element);
    const grouped = element.hasAttribute("data-scan") && items.length > 1;
    return grouped ? [{ elements: [element], items: inRuns(items) }] : items;
  });
}

function inRuns(items) {
  if (items.length <= LONGEST_RUN) return items;
  const size = Math.ceil(Math.sqrt(items.length));
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) => {
    const run = items.slice(index * size, (index + 1) * size);
    return run.length > 1
      ? { elements: run.flatMap((item) => item.elements), items: run, run: true }
      : run[0];
  });
}

/** The present place, found again in the page as it now is. What has gone gives way to its first neighbour. */
function locate() {
  const before = places.get(root()) ?? { entered: [] };
  const place = { entered: [], items: inRuns(itemsIn(root())), leaving: false };
  for (const old of before.entered) {
    const group = place.items.find((item) => same(item, old));
    if (!group) break;
    place.entered.push(group);
    place.items = group.items;
  }
  place.leaving = Boolean(before.leaving) && place.entered.length === before.entered.length;
  place.item = place.items.find((item) => before.item && same(item, before.item)) ?? place.items[0];
  places.set(root(), place);
  return place;
}

function go(place) {
  places.set(root(), place);
  clearTimeout(timer);
  timer = null;
  refresh();
}

/** Draw the highlight. Call it whenever the page has changed. */
export function refresh() {
  for (const element of document.querySelectorAll("[data-highlight]")) delete element.dataset.highlight;
  if (!active()) {
    clearTimeout(timer);
    timer = shown = null;
    return;
  }
  const { item, entered, leaving } = locate();
  const offered = leaving ? entered.at(-1) : item;
  if (!offered) return;
  const look = resting() ? "resting" : leaving ? "leave" : offered.items ? "group" : "control";
  for (const element of offered.elements) element.dataset.highlight = look;
  const [first] = offered.elements;
  if (first !== shown) {
    clearTimeout(timer);
    timer = null;
    shown = first;
    first.scrollIntoView({ block: "nearest" });
    if (!offered.items && !first.matches("input")) first.focus({ preventScroll: true });
    else document.activeElement.blur();
  }
  if (preferences.switches === 1 && !resting()) timer ??= setTimeout(step, preferences.scanSeconds * 1000);
}

export function step() {
  const { entered, items, item, leaving } = locate();
  const next = leaving ? undefined : items[items.indexOf(item) + 1];
  if (!next && !leaving && entered.length) return go({ entered, leaving: true });
  if (!next) rounds++;
  go({ entered, item: next });
}

export function choose() {
  const { entered, item, leaving } = locate();
  const woken = resting();
  rounds = 0;
  if (woken || !item || performance.now() - jumpedAt < AFTER_JUMP_MS) return go({ entered, item, leaving });
  if (leaving) return go({ entered: entered.slice(0, -1) });
  if (item.items) return go({ entered: [...entered, item] });
  const [control] = item.elements;
  go({ entered, item });
  const start = control.closest("[data-scan-start]");
  if (start) scanFrom(start);
  if (control.matches("input")) update({ typingIn: control });
  else control.click();
}

/** Carry on from the first control in `element`; or, unasked, from `element` as a whole. */
export function scanFrom(element, { unasked = false } = {}) {
  if (!active() || !root().contains(element)) return;
  const entered = [];
  let items = inRuns(itemsIn(root()));
  for (;;) {
    const around = items.find((item) => item.items && item.elements.some((each) => each.contains(element)));
    if (!around || (unasked && around.elements[0] === element && !around.run)) break;
    entered.push(around);
    items = around.items;
  }
  rounds = 0;
  if (unasked) jumpedAt = performance.now();
  go({ entered, item: items.find((item) => element.contains(item.elements[0])) });
}

export function pauseScanning(pause) {
  paused = pause;
  refresh();
}
