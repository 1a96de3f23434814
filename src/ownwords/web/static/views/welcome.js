// The first screen. A switch user gets in by pressing their switch, with nothing to aim at or to time.

import { command, report } from "../connection.js";
import { brand, button } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { msg } from "../language.js";
import { microphoneStream, startMicrophone } from "../microphone.js";
import { prefer, state } from "../state.js";
import { currentView } from "./index.js";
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

/** Not every language has ready-made sentences. */
const firstExample = () => Object.values(state.devices).flatMap((view) => view.examples ?? [])[0];

/** With no sentences and no words of their own, someone who cannot press would have no way in but this. */
async function begin() {
  const teachFirst = !firstExample() && report("/api/words")?.recordings.length === 0;
  prefer({ welcomed: true });
  await startMicrophone();
  if (teachFirst && microphoneStream()) command("guide", { device: currentView().device });
}

function firstStep() {
  report("/api/words");
  const example = state.devices.house?.examples?.[0] ?? firstExample();
  const text = example
    ? msg("Some sentences work at once: “{example}”.", { example })
    : msg("It begins by asking for your own words for yes and no.");
  return ["microphone", msg("Say it"), text];
}

export function welcome() {
  const step = ([name, title, text]) => h("li", {}, icon(name), h("h2", {}, title), h("p.quiet", {}, text));
  return h(
    "main.welcome",
    {},
    brand(),
    h("h1", { tabindex: -1 }, msg("Voice control that learns your own words")),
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
    languageChoice(),
    speakReplies(),
    h("ul.steps", {}, [firstStep(), ...STEPS].map(step)),
  );
}
