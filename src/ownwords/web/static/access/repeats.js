// Drops the presses that were not meant, and says so.

import { msg } from "../language.js";
import { preferences, state, update } from "../state.js";

const TOO_SOON = msg("Ignored a press that came too soon");
const SHOWN_MS = 1500;

let lastPress = Number.NEGATIVE_INFINITY;
let shown = null;

/** A tremor's second press is dropped wherever it lands, since the first may have changed what is there. */
export function isRepeat({ timeStamp }) {
  const repeat = secondsUntilNextPress(timeStamp) > 0;
  if (repeat) showDropped();
  else lastPress = timeStamp;
  return repeat;
}

export const secondsUntilNextPress = (now = performance.now()) =>
  preferences.repeatSeconds - Math.max(0, now - lastPress) / 1000;

/** Something has appeared unasked, perhaps under a finger that is already on its way down. */
export function holdPresses() {
  lastPress = performance.now();
}

export function showDropped() {
  clearTimeout(shown);
  shown = setTimeout(() => state.hint === TOO_SOON && update({ hint: null }), SHOWN_MS);
  update({ hint: TOO_SOON });
}
