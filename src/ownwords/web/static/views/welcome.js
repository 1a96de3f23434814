// The first screen. A switch user gets in by pressing their switch, with nothing to aim at or to time.

import { announce } from "../announce.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { startMicrophone } from "../microphone.js";
import { prefer, preferences, update } from "../state.js";

const SECOND_PRESS = "Press the same switch again if you have one switch. If you have two, press the other.";
const STEPS = [
  ["microphone", "Say it", "Plain English works at once: “turn on the kitchen light”."],
  [
    "teach",
    "Or say it your way",
    "Any word, sound or language. Then do it by hand, and it learns what you meant.",
  ],
  ["lock", "It stays here", "Your voice never leaves your own devices."],
];

let firstKey = null;

/** A switch was pressed while scanning was off. The first of two switches is the one that moves. */
export function switchPressed(key) {
  if (preferences.welcomed) prefer({ switches: 1 });
  else if (firstKey === null) {
    firstKey = key;
    announce(SECOND_PRESS);
    update();
  } else {
    prefer({ switches: key === firstKey ? 1 : 2, moveKey: firstKey });
    begin();
  }
}

function begin() {
  prefer({ welcomed: true });
  startMicrophone();
}

export function welcome() {
  const step = ([name, title, text]) => h("li", {}, icon(name), h("h2", {}, title), h("p.quiet", {}, text));
  return h(
    "main.welcome",
    {},
    h("p.brand", {}, h("img", { src: "/static/icon.svg", alt: "" }), "ownwords"),
    h("h1", { tabindex: -1 }, "Voice control that learns your own words"),
    h(
      "div.row",
      {},
      button("Start listening", begin, { class: "primary", icon: "microphone" }),
      button("Look around first", () => prefer({ welcomed: true, microphoneOn: false })),
    ),
    h(
      "p.switch-hint",
      { class: firstKey && "pressed" },
      firstKey
        ? SECOND_PRESS
        : [h("strong", {}, "Using a switch? "), "Press it now. It should send Space or Enter."],
    ),
    h("ul.steps", {}, STEPS.map(step)),
  );
}
