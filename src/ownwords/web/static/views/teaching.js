// The ways to teach: by doing, guided, one chosen command, and the user's own yes, no and undo.

import { teach } from "../actions.js";
import { command } from "../connection.js";
import { button, heading, section } from "../controls.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { state, update } from "../state.js";
import { controlFor } from "../steering.js";
import { recordings, takesOf } from "./words.js";

const CONTROLS = {
  control_yes: msg("Yes"),
  control_no: msg("No"),
  control_undo: msg("Undo"),
  control_stop: msg("Stop"),
  control_again: msg("Again"),
  control_more: msg("amount|More"),
  control_less: msg("Less"),
  control_always: msg("Always do this without asking"),
  control_sleep: msg("Sleep"),
  control_wake: msg("Wake"),
};
const STEERING = {
  control_help: msg("List what I can say"),
  control_teach: msg("Start teaching"),
  control_skip: msg("Skip"),
  control_next_view: msg("Change view"),
};
const SCANNING = {
  control_choose: msg("Choose what is highlighted"),
  control_move: msg("Move the highlight"),
};
const BY_DOING = [
  [msg("Say it"), msg("Any word, sound or language that is easy for you.")],
  [msg("Do it"), msg("Then press the control, or have a helper press it.")],
  [msg("That is all"), msg("Next time, just say it. The first time, it checks with you.")],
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
  const taught = takesOf({ device: "controls", frame });
  const content = [h("strong", {}, label), h("small", {}, taught ? recordings(taught) : msg("not taught"))];
  return button(content, () => teach({ frame, slots: {} }), { class: "two-lines" });
}

export function teaching(deviceViews, allViews) {
  const showing = allViews
    .filter(({ id }) => !id.startsWith("device-"))
    .map((view) => [controlFor(view), msg("Show “{view}”", { view: view.title })]);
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
    heading(
      msg("view|Teach"),
      msg("It learns only what you show it or confirm, never from its own guesses."),
    ),
    section(
      msg("Teach by doing"),
      h("ol.steps", {}, BY_DOING.map(step)),
      state.settings.teach_by_doing === false && h("p", {}, msg("This is turned off in Settings.")),
    ),
    section(
      msg("Be guided"),
      h("p.quiet", {}, msg("It asks for the recordings that will help most. Stop whenever you like.")),
      each(msg("guided"), guide),
    ),
    section(
      msg("Teach one command"),
      h("p.quiet", {}, msg("Press a control, then say your words for it. Nothing is carried out.")),
      each(msg("pick a command"), pick),
    ),
    section(
      msg("Your own yes and no"),
      h(
        "p.quiet",
        {},
        msg(
          "Answer questions and undo by voice. Sleep and wake are optional: asleep, it ignores all but your wake sound and urgent commands.",
        ),
      ),
      h("div.row", {}, Object.entries(CONTROLS).map(control)),
    ),
    section(
      msg("A sound as your switch"),
      h(
        "p.quiet",
        {},
        msg("One sound is enough to reach every control: the highlight then moves by itself."),
      ),
      h("div.row", {}, Object.entries(SCANNING).map(control)),
    ),
    section(
      msg("Getting about by voice"),
      h("div.row", {}, [...Object.entries(STEERING), ...showing].map(control)),
    ),
  ];
}
