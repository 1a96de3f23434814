// The form in which a button is made or changed, step by step or by recording presses.

import { reply } from "../announce.js";
import { request } from "../connection.js";
import { button, choice, field, form, group, problem, YES_OR_NO } from "../controls.js";
import { closeDialog, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { state, update } from "../state.js";
import { recordings } from "./words.js";

const CLICKS = [
  ["left", msg("click|left")],
  ["double", msg("click|double")],
  ["right", msg("click|right")],
  ["middle", msg("click|middle")],
];
const METHODS = ["POST", "GET"].map((method) => [method, method]);
const WAYS = [
  ["do", msg("Just this")],
  ["toggle", msg("Toggle")],
];
/** Each kind of step that can be added: its title, and its fields as [name, label, help]. */
const KINDS = {
  say: [msg("Speak"), [["value", msg("Phrase to speak"), msg("For example: Please come, I need you")]]],
  do: [
    msg("Command"),
    [["value", msg("Command to do"), msg("As you would type it: turn off the hall light")]],
  ],
  keys: [msg("Keys"), [["value", msg("Keys to press"), msg("For example: right, or ctrl+s")]]],
  type: [msg("Type"), [["value", msg("Text to type")]]],
  click: [msg("Click"), []],
  wait: [msg("Wait"), [["value", msg("Seconds to wait")]]],
  webhook: [
    msg("Webhook"),
    [["value", msg("Webhook to call"), msg("An address starting http:// or https://")]],
  ],
  mqtt: [
    msg("MQTT"),
    [
      ["broker", msg("Broker"), msg("For example: mqtt://192.168.1.5:1883")],
      ["topic", msg("Topic")],
      ["payload", msg("Message")],
    ],
  ],
};
const LISTS = {
  steps: [msg("Steps"), msg("They run in order, and stop at a failure.")],
  alternate: [
    msg("Every second press"),
    msg("Other steps to take in turn with the first, such as off after on."),
  ],
  stop: [msg("To stop it"), msg("For a bed or a hoist. These run on “stop”, or at the time limit.")],
};

let lastKey = 0;

const newStep = (kind, more) => ({ kind, key: ++lastKey, value: kind === "click" ? "left" : "", ...more });

/** The server does not tell us addresses or typed text, so such a step is kept by its place. */
const oldStep = (list) => (step, index) =>
  newStep(step.kind, step.value ? { value: String(step.value) } : { text: step.text, keep: [list, index] });

const isFilled = (step) => step.value || step.keep || step.broker || step.topic;

function sent({ kind, keep, value, method = "POST", broker = "", topic = "", payload = "" }) {
  if (keep) return { keep };
  if (kind === "mqtt") return { mqtt: { broker, topic, payload } };
  return kind === "webhook" ? { webhook: value, method } : { [kind]: value };
}

const setter = (target, name) => (value) => {
  target[name] = value;
  update();
};

function bound(target, name, label, help) {
  const oninput = (event) => {
    target[name] = event.target.value;
  };
  return field(label, `${name}${target.key ?? ""}`, { value: target[name], help, oninput });
}

function stepRow(steps) {
  return (step, index) => {
    const acts = !step.keep && WAYS.some(([kind]) => kind === step.kind);
    const fields = step.text ? [] : KINDS[acts ? "do" : step.kind][1];
    const splice = (...change) => {
      steps.splice(...change);
      update();
    };
    const about = msg("step {number}", { number: index + 1 });
    return group(
      "li.panel.stack",
      { key: step.key },
      step.text && h("p", {}, step.text),
      fields.map((each) => bound(step, ...each)),
      acts && choice(msg("Each press"), null, WAYS, step.kind, setter(step, "kind")),
      !step.keep &&
        step.kind === "click" &&
        choice(msg("Click"), null, CLICKS, step.value, setter(step, "value")),
      !step.keep &&
        step.kind === "webhook" &&
        choice(msg("Webhook method"), null, METHODS, step.method ?? "POST", setter(step, "method")),
      h(
        "div.row",
        {},
        index > 0 && button(msg("Earlier"), () => splice(index - 1, 2, step, steps[index - 1]), { about }),
        button(msg("Remove"), () => splice(index, 1), { icon: "bin", about }),
      ),
    );
  };
}

function stepList(draft, list) {
  const [title, help] = LISTS[list];
  const steps = draft[list];
  const add = (kind) => () => {
    steps.push(newStep(kind));
    update();
  };
  const record = () => {
    const stop = () => {
      update({ recording: null });
      if (location.hash === "#buttons") return open(draft);
      addEventListener("hashchange", () => open(draft), { once: true }); // a change of view closes dialogs
      location.hash = "buttons";
    };
    const pressed = (action, text) => steps.push(newStep("do", { value: action, text }));
    steps.splice(0, steps.length, ...steps.filter(isFilled));
    update({ dialog: null, recording: { steps, pressed, stop } });
  };
  return group(
    "fieldset.choice.stack",
    { key: list },
    h("legend", {}, title),
    h("p.quiet", {}, help),
    h("ol.stack", {}, steps.map(stepRow(steps))),
    group(
      "div.row",
      {},
      button(msg("Record presses"), record, { icon: "play" }),
      Object.entries(KINDS).map(([kind, [label]]) => button(label, add(kind), { icon: "plus", key: kind })),
    ),
  );
}

async function save(draft, restore = false) {
  const { id, name, ask_first, urgent } = draft;
  const lists = Object.fromEntries(
    Object.keys(LISTS).map((list) => [list, draft[list].filter(isFilled).map(sent)]),
  );
  const limit = Number(draft.limit) || 0;
  draft.error = await request({ type: "save_button", id, name, ask_first, urgent, limit, restore, ...lists });
  if (draft.error) return open(draft);
  closeDialog();
  reply(
    id || restore
      ? msg("Saved “{name}”.", { name })
      : msg("Added “{name}”. Now teach it your word.", { name }),
    "done",
  );
}

function submit(draft) {
  const same = ([name]) => name.toLowerCase() === draft.name.trim().toLowerCase();
  const former = !draft.id && Object.entries(state.devices["my-buttons"].left_behind).find(same);
  if (!former) return save(draft);
  openDialog(msg("Use the old recordings?"), () => [
    h(
      "p",
      {},
      msg("A removed button “{name}” left {recordings}.", {
        name: former[0],
        recordings: recordings(former[1]),
      }),
    ),
    h(
      "div.row",
      {},
      button(msg("Start afresh"), () => save(draft)),
      button(msg("Use them"), () => save(draft, true)),
    ),
  ]);
}

function open(draft) {
  const unfold = (list) =>
    !draft.shown[list] && button(LISTS[list][0], () => setter(draft.shown, list)(true), { icon: "more" });
  openDialog(draft.id ? msg("Change a button") : msg("Add a button"), () =>
    form(
      "form.stack",
      () => submit(draft),
      bound(draft, "name", msg("Name"), msg("For example: Call for help")),
      Object.keys(LISTS).map((list) => draft.shown[list] && stepList(draft, list)),
      draft.shown.stop && bound(draft, "limit", msg("Time limit in seconds")),
      group("div.row", { key: "unfold" }, Object.keys(LISTS).map(unfold)),
      h(
        "div.choices",
        {},
        choice(msg("Always ask first"), null, YES_OR_NO, draft.ask_first, setter(draft, "ask_first")),
        choice(
          msg("Urgent"),
          msg("Works at once, even asleep or during teaching."),
          YES_OR_NO,
          draft.urgent,
          setter(draft, "urgent"),
        ),
      ),
      problem(draft.error),
      h(
        "div.row",
        { key: "end" },
        button(msg("Save"), null, { type: "submit", class: "primary", icon: "check" }),
        button(msg("Cancel"), closeDialog),
      ),
    ),
  );
}

export function edit(old) {
  const draft = { name: "", ask_first: false, urgent: false, limit: 30, ...old, shown: {} };
  for (const list of Object.keys(LISTS)) {
    draft[list] = old?.[list].map(oldStep(list)) ?? (list === "steps" ? [newStep("say")] : []);
    draft.shown[list] = draft[list].length > 0;
  }
  open(draft);
}
