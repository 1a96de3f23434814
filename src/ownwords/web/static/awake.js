// A tablet stops its microphone when its screen goes dark, and its user may be unable to wake it.

import { showTrouble } from "./announce.js";
import { onGesture } from "./gestures.js";
import { msg } from "./language.js";
import { state } from "./state.js";

let lock = null;
let pressed = false;

export function watchScreen() {
  document.addEventListener("visibilitychange", keepAwake);
  onGesture(() => {
    pressed = true;
    keepAwake();
  });
}

export function keepAwake() {
  const needed = state.remote && state.listeningIn === "here" && !document.hidden;
  if (needed && !lock) hold();
  else if (!needed) release();
  if (pressed || !needed) showTrouble("screen", null);
}

function hold() {
  const lost = () => {
    if (lock === asked) lock = null;
  };
  const asked = navigator.wakeLock?.request("screen").then(
    (held) => Object.assign(held, { onrelease: lost }),
    () => {
      lost();
      if (!pressed) showTrouble("screen", msg("Tap the screen once, so that it stays on."));
    },
  );
  lock = asked;
}

function release() {
  lock?.then((held) => held?.release());
  lock = null;
}
