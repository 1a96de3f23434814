// My own buttons: commands that a user or helper adds, each a list of steps.

import { command, report } from "../connection.js";
import { act, button, confirmFirst, counted, group, heading, teach } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { chosenVoice, NO_VOICE } from "../sound.js";
import { edit } from "./button-form.js";

const told = (steps) => steps.map(({ text }) => text).join(". ");

function remove({ id, name }) {
  confirmFirst(
    `Remove “${name}”?`,
    "Its recordings stay in My words until you delete them.",
    "Remove it",
    () => command("remove_button", { id }),
  );
}

function card(own) {
  const taught = report("/api/words")?.commands.find(
    ({ frame }) => frame === own.action.frame,
  )?.demonstrations;
  const facts = [
    told(own.steps),
    own.alternate.length && `Every second press: ${told(own.alternate)}`,
    own.stop.length && `On “stop”, or after ${own.limit} s: ${told(own.stop)}`,
    own.ask_first && "Always asks first",
    own.urgent && "Urgent",
    taught ? `Taught with ${counted(taught, "recording")}` : "Not taught yet",
  ];
  return group(
    "li.panel",
    { key: own.id },
    button(own.name, () => act(own.action), { class: "primary big", icon: "bell" }),
    h(
      "ul.facts",
      {},
      facts.filter(Boolean).map((fact) => h("li", {}, fact)),
    ),
    h(
      "div.row",
      {},
      button("Teach", () => teach(own.action), { icon: "teach", about: own.name }),
      button("Change", () => edit(own), { about: own.name }),
      button(null, () => remove(own), { icon: "bin", about: `Remove ${own.name}` }),
    ),
  );
}

export function buttons(view) {
  const mute = view.buttons.some((own) => own.steps.some(({ kind }) => kind === "say")) && !chosenVoice();
  return [
    heading(
      "My own buttons",
      "Commands of your own, which speak, press keys, call other programs or do several things in turn.",
      button("Add a button", () => edit(), { class: "primary", icon: "plus" }),
    ),
    mute && h("p.message.error", {}, icon("warning"), `${NO_VOICE} Phrases are only shown.`),
    view.buttons.length
      ? h("ul.cards", {}, view.buttons.map(card))
      : h(
          "div.panel.empty",
          {},
          icon("bell"),
          h("h2", {}, "No buttons yet"),
          h(
            "p.quiet",
            {},
            "Add one such as “Call for help”, then teach it any word or sound that is easy for you.",
          ),
        ),
  ];
}
