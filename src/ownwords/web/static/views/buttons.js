// My own buttons: commands that a user or helper adds, which speak a phrase or call a webhook.

import { reply } from "../announce.js";
import { command, report, request } from "../connection.js";
import {
  act,
  button,
  choice,
  closeDialog,
  confirmFirst,
  counted,
  field,
  form,
  group,
  heading,
  openDialog,
  problem,
  teach,
  YES_OR_NO,
} from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { chosenVoice, NO_VOICE } from "../sound.js";
import { update } from "../state.js";

const METHODS = [
  ["POST", "POST"],
  ["GET", "GET"],
];
const KEEP_OR_DROP = [
  [true, "Keep"],
  [false, "Remove"],
];

function edit(old = {}) {
  const draft = {
    ask_first: old.ask_first ?? false,
    urgent: old.urgent ?? false,
    method: old.method ?? "POST",
    keep: true,
    error: null,
  };
  const set = (name) => (value) => {
    draft[name] = value;
    update();
  };
  const save = async ({ name, phrase, url }) => {
    const { ask_first, urgent, method } = draft;
    const kept = old.webhook && draft.keep ? null : "";
    const error = await request({
      type: "save_button",
      id: old.id,
      name,
      phrase,
      url: url.trim() || kept,
      method,
      ask_first,
      urgent,
    });
    if (error) return set("error")(error);
    closeDialog();
    reply(old.id ? `Saved “${name}”.` : `Added “${name}”. Now teach it your word.`, "done");
  };
  const webhookHelp = old.webhook
    ? `Now ${old.webhook}. Type an address to replace it.`
    : "Optional. A webhook's address, starting http:// or https://";
  openDialog(old.id ? "Change a button" : "Add a button", () =>
    form(
      "form.stack",
      save,
      field("Name", "name", { value: old.name, help: "For example: Call for help" }),
      field("Phrase to speak", "phrase", { value: old.phrase, help: "For example: Please come, I need you" }),
      field("Webhook to call", "url", { help: webhookHelp, inputmode: "url" }),
      h(
        "div.choices",
        {},
        old.webhook && choice("Present webhook", null, KEEP_OR_DROP, draft.keep, set("keep")),
        choice("Webhook method", null, METHODS, draft.method, set("method")),
        choice("Always ask first", null, YES_OR_NO, draft.ask_first, set("ask_first")),
        choice(
          "Urgent",
          "Works at once, even asleep or during teaching.",
          YES_OR_NO,
          draft.urgent,
          set("urgent"),
        ),
      ),
      problem(draft.error),
      h(
        "div.row",
        { key: "end" },
        button("Save", null, { type: "submit", class: "primary", icon: "check" }),
        button("Cancel", closeDialog),
      ),
    ),
  );
}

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
    own.phrase && `Says “${own.phrase}”`,
    own.webhook && `Calls ${own.webhook}`,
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
  const mute = view.buttons.some((own) => own.phrase) && !chosenVoice();
  return [
    heading(
      "My own buttons",
      "Commands of your own, which speak a phrase or call a webhook.",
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
