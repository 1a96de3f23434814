// A question and its options, each with a picture for those who do not read.

import { command } from "../connection.js";
import { button, group } from "../controls.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { pictureOf } from "./index.js";

export function question({ id, text, options, kind }) {
  const answer = (choice) => () => command("answer", { id, choice });
  const single = options.length === 1;
  const option = (action, index) =>
    button(single ? msg("Yes: {label}", { label: action.label }) : action.label, answer(index), {
      class: index === 0 && !action.risky && "primary",
      icon: action.risky ? "warning" : single && "check",
      picture: pictureOf(action),
    });
  return group(
    "div.question",
    { key: id, role: "group", "aria-labelledby": "question-text", tabindex: -1, "data-kind": kind },
    h("h3", { id: "question-text", dir: "auto" }, text),
    options.map(option),
    button(single ? msg("No") : msg("None of these"), answer(null), { icon: "close" }),
  );
}
