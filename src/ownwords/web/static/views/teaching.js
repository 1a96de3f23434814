// The ways to teach: by doing, guided, one chosen command, and the user's own yes, no and undo.

import { command, report } from "../connection.js";
import { button, counted, heading, section, teach } from "../controls.js";
import { h } from "../dom.js";
import { state, update } from "../state.js";

const CONTROLS = {
  control_yes: "Yes",
  control_no: "No",
  control_undo: "Undo",
  control_stop: "Stop",
  control_again: "Again",
  control_more: "More",
  control_less: "Less",
  control_sleep: "Sleep",
  control_wake: "Wake",
};
const BY_DOING = [
  ["Say it", "Any word, sound or language that is easy for you."],
  ["Do it", "Then press the control, or have a helper press it."],
  ["That is all", "Next time, just say it. The first time, it checks with you."],
];

function guide(view) {
  location.hash = view.id;
  command("guide", { device: view.device });
}

function pick(view) {
  location.hash = view.id;
  update({ picking: true, reply: null, heard: null });
}

function control([frame, label]) {
  const taught = report("/api/words")?.commands.find((each) => each.frame === frame)?.demonstrations;
  const content = [
    h("strong", {}, label),
    h("small", {}, taught ? counted(taught, "recording") : "not taught"),
  ];
  return button(content, () => teach({ frame, slots: {} }), { class: "two-lines" });
}

export function teaching(deviceViews) {
  const views = deviceViews.filter(
    ({ device }) => device in state.devices && state.devices[device].buttons?.length !== 0,
  );
  const each = (about, onclick) =>
    h(
      "div.row",
      {},
      views.map((view) => button(view.title, () => onclick(view), { icon: view.icon, about })),
    );
  const step = ([title, text]) => h("li", {}, h("h3", {}, title), h("p.quiet", {}, text));
  return [
    heading("Teach", "It learns only what you show it or confirm, never from its own guesses."),
    section(
      "Teach by doing",
      h("ol.steps", {}, BY_DOING.map(step)),
      state.settings.teach_by_doing === false && h("p", {}, "This is turned off in Settings."),
    ),
    section(
      "Be guided",
      h("p.quiet", {}, "It asks for the recordings that will help most. Stop whenever you like."),
      each("guided", guide),
    ),
    section(
      "Teach one command",
      h("p.quiet", {}, "Press a control, then say your words for it. Nothing is carried out."),
      each("pick a command", pick),
    ),
    section(
      "Your own yes and no",
      h(
        "p.quiet",
        {},
        "Answer questions and undo by voice. Sleep and wake are optional: asleep, it ignores all but your wake sound and urgent commands.",
      ),
      h("div.row", {}, Object.entries(CONTROLS).map(control)),
    ),
  ];
}
