// Two presses of a switch start scanning, with nothing to aim at or to time.

import { announce } from "../announce.js";
import { msg } from "../language.js";
import { startMicrophone } from "../microphone.js";
import { prefer, preferences, update } from "../state.js";
import { tryOut } from "./trial.js";

const AGAIN = msg("Press the same switch again if you have one switch. If you have two, press the other.");

let firstKey = null;

/** The first of two switches is the one that moves. */
export function switchPressed(key) {
  if (firstKey === null) {
    firstKey = key;
    announce(AGAIN);
    return update({ hint: AGAIN });
  }
  const scanning = { switches: key === firstKey ? 1 : 2, moveKey: firstKey };
  forgetFirstPress();
  if (preferences.welcomed) return tryOut(scanning); // it may only have been a keyboard's space bar
  prefer({ ...scanning, welcomed: true });
  startMicrophone();
}

export function forgetFirstPress() {
  if (firstKey !== null) update({ hint: null });
  firstKey = null;
}
