// Every press comes through here first, so that repeats are dropped and switches reach the scanner.

import { command } from "../connection.js";
import { preferences, state } from "../state.js";
import { choose, pauseScanning, step } from "./scanning.js";

/** What switch interfaces send. */
const SWITCH_KEYS = new Set([" ", "Enter"]);
/** Scanning stands aside while a helper types or tabs, and for this long afterwards. */
const HELPER_MS = 10_000;

let lastPress = Number.NEGATIVE_INFINITY;
let helping = null;
let swallowed = null;

/** `onFirstSwitch(key)` is told of a switch pressed before scanning is on. */
export function watchPresses(onFirstSwitch) {
  addEventListener("keydown", (event) => onKey(event, onFirstSwitch), true);
  // A button answers Space when it is released, so that must be stopped as well.
  addEventListener("keyup", (event) => event.key === swallowed && swallow(event), true);
  addEventListener("click", onClick, true);
}

function onKey(event, onFirstSwitch) {
  swallowed = null;
  if (!SWITCH_KEYS.has(event.key)) {
    if (event.key === "Tab" || event.target.matches("input")) helperIsActive();
    return;
  }
  const scanning = preferences.switches > 0 && !helping;
  if (!scanning && event.target.matches("input")) return helperIsActive();
  const talks = event.key === " " && state.settings.hands_free === false && preferences.welcomed && !helping;
  const unaimed = event.target === document.body && (event.key === "Enter" || !preferences.welcomed);
  if (!event.repeat && !scanning && !talks && !unaimed) return; // an ordinary press, which becomes a click
  swallow(event);
  swallowed = event.key;
  if (event.repeat || isRepeat(event)) return;
  if (scanning && preferences.switches === 2 && event.key === preferences.moveKey) step();
  else if (scanning) choose();
  else if (talks) command("press");
  else onFirstSwitch(event.key);
}

function onClick(event) {
  if (!event.isTrusted) return; // the scanner's own
  const inField = event.target.closest("label, input");
  if (preferences.switches > 0 && preferences.clickIsSwitch && !helping) {
    swallow(event);
    if (!isRepeat(event)) choose();
  } else if (inField) helperIsActive();
  else if (event.target.closest("button, a") && isRepeat(event)) swallow(event);
}

/** A tremor's second press is dropped wherever it lands, since the first may have changed what is there. */
function isRepeat(event) {
  if (event.timeStamp - lastPress < preferences.repeatSeconds * 1000) return true;
  lastPress = event.timeStamp;
  return false;
}

/** Something has appeared unasked, perhaps under a finger that is already on its way down. */
export function holdPresses() {
  lastPress = performance.now();
}

function helperIsActive() {
  if (preferences.switches === 0) return;
  clearTimeout(helping);
  pauseScanning(true);
  helping = setTimeout(() => {
    helping = null;
    pauseScanning(false);
  }, HELPER_MS);
}

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
