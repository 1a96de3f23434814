// My own buttons: commands that a user or helper adds, each a list of steps.

import { act, teach } from "../actions.js";
import { command } from "../connection.js";
import { button, emptyPanel, group, heading, warning } from "../controls.js";
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { msg, sentences } from "../language.js";
import { chosenVoice, NO_VOICE } from "../speech.js";
import { edit } from "./button-form.js";
import { recordings, takesOf } from "./words.js";

const described = (steps) => steps.map(({ text }) => text).join(". ");

function remove({ id, name }) {
  confirmFirst(
    msg("Remove “{name}”?", { name }),
    msg("Its recordings stay in My words until you delete them."),
    msg("Remove it"),
    () => command("remove_button", { id }),
  );
}

function card(own) {
  const taught = takesOf(own.action);
  const details = [
    described(own.steps),
    own.alternate.length && msg("Every second press: {steps}", { steps: described(own.alternate) }),
    own.stop.length &&
      msg("On “stop”, or after {seconds} s: {steps}", { seconds: own.limit, steps: described(own.stop) }),
    own.ask_first && msg("Always asks first"),
    own.urgent && msg("Urgent"),
    taught ? msg("Taught with {recordings}", { recordings: recordings(taught) }) : msg("Not taught yet"),
  ];
  return group(
    "li.panel",
    { key: own.id },
    button(own.name, () => act(own.action), { class: "primary big", icon: "bell" }),
    h(
      "ul.facts",
      {},
      details.filter(Boolean).map((detail) => h("li", {}, detail)),
    ),
    h(
      "div.row",
      {},
      button(msg("Teach"), () => teach(own.action), { icon: "teach", about: own.name }),
      button(msg("Change"), () => edit(own), { about: own.name }),
      button(null, () => remove(own), { icon: "bin", about: msg("Remove {name}", { name: own.name }) }),
    ),
  );
}

export function buttons(view) {
  const mute = view.buttons.some((own) => own.steps.some(({ kind }) => kind === "say")) && !chosenVoice();
  return [
    heading(
      msg("My own buttons"),
      msg("Commands of your own, which speak, press keys, call other programs or do several things in turn."),
      button(msg("Add a button"), () => edit(), { class: "primary", icon: "plus" }),
    ),
    mute && warning(sentences(NO_VOICE, msg("Phrases are only shown."))),
    view.buttons.length
      ? h("ul.cards", {}, view.buttons.map(card))
      : emptyPanel(
          "bell",
          msg("No buttons yet"),
          msg("Add one such as “Call for help”, then teach it any word or sound that is easy for you."),
        ),
  ];
}
