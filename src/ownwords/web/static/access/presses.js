// Every press comes through here first, so that repeats are dropped and switches reach the scanner.
// While scanning is on, Space and Enter are the user's switches. A helper holds Shift to use them as keys.

import { command } from "../connection.js";
import { preferences, state } from "../state.js";
import { forgetFirstPress, switchPressed } from "./first-presses.js";
import { isRepeat } from "./repeats.js";
import { choose, move, pauseScanning } from "./scanning.js";

/** What switch interfaces send. */
const SWITCH_KEYS = [" ", "Enter"];
/** Scanning stands aside while a helper types or tabs, and for this long afterwards. */
const HELPER_MS = 10_000;
/** One Space, and then Enter, this soon after a letter belong to whoever typed it. */
const TYPING_MS = 4000;

let helping = null;
let typing = { at: 0, keys: new Set() };
let swallowed = null;
/** The control that has the focus only because it was clicked. */
let clicked = null;

export function watchPresses() {
  addEventListener("keydown", onKey, true);
  // A button answers Space when it is released, so that must be stopped as well.
  addEventListener("keyup", (event) => event.key === swallowed && swallow(event), true);
  addEventListener("click", onClick, true);
}

function onKey(event) {
  swallowed = null;
  if (!SWITCH_KEYS.includes(event.key) || event.isComposing) return onOtherKey(event);
  const meaning = preferences.switches > 0 ? whileScanning(event) : withoutScanning(event);
  if (!meaning && !event.repeat) return; // an ordinary key, which is typed or becomes a click
  swallow(event);
  swallowed = event.key;
  if (!event.repeat && !isRepeat(event)) meaning();
}

function onOtherKey({ key, target, timeStamp }) {
  if (key === "Tab") {
    clicked = null;
    typing.keys.clear();
  } else if (target.matches("input")) typing = { at: timeStamp, keys: new Set(SWITCH_KEYS) };
  else return;
  helperIsActive();
}

function whileScanning({ key, target, shiftKey, timeStamp }) {
  const typed = typing.keys.delete(key) && timeStamp - typing.at < TYPING_MS;
  if (key === "Enter") typing.keys.clear();
  if (target.matches("input") && (typed || shiftKey)) return null;
  if (shiftKey) return () => target.click();
  if (helping) return helperHasLeft;
  return preferences.switches === 2 && key === preferences.moveKey ? move : choose;
}

function withoutScanning({ key, target }) {
  const start = () => switchPressed(key);
  if (target.matches("input")) {
    const needless = key === " " && /(^| )$/.test(target.value.slice(0, target.selectionStart));
    return needless ? start : null;
  }
  if (key === " " && state.settings.hands_free === false && state.listeningIn) return () => command("press");
  return target.matches("button, a") && target !== clicked ? null : start;
}

function onClick(event) {
  if (!event.isTrusted) return; // the scanner's own
  const control = event.target.closest("button, a");
  if (event.detail) clicked = control;
  forgetFirstPress();
  if (preferences.switches > 0 && preferences.clickIsSwitch && event.detail && !event.shiftKey) {
    swallow(event);
    if (!isRepeat(event)) (helping ? helperHasLeft : choose)();
  } else if (event.target.closest("label, input")) helperIsActive();
  else if (control && isRepeat(event)) swallow(event);
}

function helperIsActive() {
  forgetFirstPress();
  if (preferences.switches === 0) return;
  clearTimeout(helping);
  helping = setTimeout(helperHasLeft, HELPER_MS);
  pauseScanning(true);
}

function helperHasLeft() {
  clearTimeout(helping);
  helping = null;
  pauseScanning(false);
}

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
