// The first screen. A switch user gets in by pressing their switch, with nothing to aim at or to time.

import { brand, button } from "../controls.js";
import { h } from "../dom.js";
import { needsWords } from "../first-words.js";
import { icon } from "../icons.js";
import { msg } from "../language.js";
import { startMicrophone } from "../microphone.js";
import { report } from "../reports.js";
import { prefer, state } from "../state.js";
import { languageChoice } from "./languages.js";
import { speakReplies } from "./settings.js";

const STEPS = [
  [
    "teach",
    msg("Or say it your way"),
    msg("Any word, sound or language. Then do it by hand, and it learns what you meant."),
  ],
  ["lock", msg("It stays here"), msg("Your voice never leaves your own devices.")],
];

function begin() {
  prefer({ welcomed: true });
  startMicrophone();
}

function firstStep() {
  const views = [state.devices.house, ...Object.values(state.devices)];
  const [example] = views.flatMap((view) => view?.examples ?? []);
  const text = needsWords(report("/api/words"))
    ? msg("It begins by asking for your own words for yes and no.")
    : example && msg("Some sentences work at once: “{example}”.", { example });
  return text && ["microphone", msg("Say it"), text];
}

export function welcome() {
  const step = ([name, title, text]) => h("li", {}, icon(name), h("h2", {}, title), h("p.quiet", {}, text));
  return h(
    "main.welcome",
    {},
    brand(),
    h("h1", { tabindex: -1 }, msg("Voice control that learns your own words")),
    languageChoice(),
    h(
      "div.row",
      {},
      button(msg("Start listening"), begin, { class: "primary", icon: "microphone" }),
      button(msg("Look around first"), () => prefer({ welcomed: true, microphoneOn: false })),
    ),
    h(
      "p.switch-hint",
      {},
      h("strong", {}, msg("Using a switch?")),
      " ",
      msg("Press it now. It should send Space or Enter."),
    ),
    speakReplies(),
    h("ul.steps", {}, [firstStep(), ...STEPS].filter(Boolean).map(step)),
  );
}
