// The panel beside every view: whether it is listening, what it made of the last command, and its questions.

import { command } from "../connection.js";
import { button, counted, field, form, group } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { FAULTS, offerMicrophone, startMicrophone, stopMicrophone } from "../microphone.js";
import { preferences, state, update } from "../state.js";

const LISTENER = {
  listening: ["Listening", "Speak any time."],
  hearing: ["Hearing you", "Go on."],
  waiting: ["Waiting", "Take your time."],
  muted: ["Playing sound", "Not listening."],
};
const TONE_ICONS = { done: "check", note: "words", error: "warning" };
const MISSED = {
  teachable: "Not understood. If that was a command, do it by hand now to teach it.",
  ignored: "Heard something, and let it pass.",
};
const EXAMPLES_SHOWN = 3;

/** {look, symbol, title, detail, remedy}: the first thing that stands between the user and being heard. */
function status() {
  const { connection, microphone, model, listener } = state;
  const stalled = (symbol, title, detail, remedy) => ({ look: "stalled", symbol, title, detail, remedy });
  const fault = (title, detail, remedy) => ({ look: "fault", symbol: "warning", title, detail, remedy });
  const remedy = (label, onclick) => button(label, onclick, { class: "primary", key: "remedy" });
  if (connection === "connecting") return stalled("wait", "Connecting", "One moment.");
  if (connection === "lost") {
    return fault(
      "Not connected",
      state.refusal ?? "Is ownwords still running? This page keeps trying by itself.",
    );
  }
  if (microphone in FAULTS)
    return fault("No microphone", FAULTS[microphone], remedy("Try again", startMicrophone));
  if (model.state === "failed") return fault("No speech model", `${model.text}. It keeps trying by itself.`);
  if (model.state === "downloading") {
    const progress = h("progress", { max: model.total, value: model.megabytes, "aria-label": "Download" });
    const detail = `${model.megabytes} of about ${model.total} MB. This happens only once.`;
    return stalled("download", "Fetching the speech model", detail, progress);
  }
  if (microphone === "off") {
    const detail = state.listeningIn ? "It is listening in another window." : "You can still press and type.";
    return stalled("muted", "Microphone off", detail, remedy("Turn on the microphone", startMicrophone));
  }
  if (microphone === "asking")
    return stalled("wait", "Opening the microphone", "If the browser asks, choose Allow.");
  if (microphone === "suspended")
    return stalled("muted", "Paused by the browser", "Press anything to go on.");
  if (state.listeningIn === "elsewhere") {
    const here = remedy("Listen here", () => offerMicrophone(true));
    return stalled("muted", "Listening in another window", "This one takes over when that one closes.", here);
  }
  if (model.state === "loading") return stalled("wait", "Getting ready", "Loading the speech model.");
  if (state.asleep) {
    return stalled(
      "moon",
      "Asleep",
      "It waits for your wake sound.",
      remedy("Wake up", () => command("wake")),
    );
  }
  const handsFree = state.settings.hands_free !== false;
  const talk = !handsFree && remedy(listener === "idle" ? "Talk" : "I have finished", () => command("press"));
  if (listener === "idle") {
    const how = preferences.switches ? "Choose Talk, then speak." : "Press Talk or Space, then speak.";
    return stalled("microphone", "Ready", how, talk);
  }
  const [title, detail] = LISTENER[listener] ?? LISTENER.listening;
  return { look: listener, symbol: "microphone", title, detail, remedy: talk };
}

function listeningBar() {
  const { look, symbol, title, detail, remedy } = status();
  const live = look in LISTENER;
  return [
    h(
      "div.status",
      { key: "status", "data-look": look },
      h("span.orb", {}, icon(symbol)),
      h("div", {}, h("h2", {}, title), h("p", {}, detail)),
      live && h("div.meter", { "aria-hidden": true }, h("span")),
    ),
    remedy,
  ];
}

function question({ id, text, options, kind }) {
  const answer = (choice) => () => command("answer", { id, choice });
  const single = options.length === 1;
  const option = ({ label, risky }, index) =>
    button(single ? `Yes: ${label}` : label, answer(index), {
      class: index === 0 && !risky && "primary",
      icon: risky ? "warning" : single && "check",
    });
  return group(
    "div.question",
    { key: id, role: "group", "aria-labelledby": "question-text", tabindex: -1, "data-kind": kind },
    h("h3", { id: "question-text" }, text),
    options.map(option),
    button(single ? "No" : "None of these", answer(null), { icon: "close" }),
  );
}

function prompt({ action, reason, done, takes }) {
  return group(
    "div.prompt",
    { key: "prompt" },
    h("p", {}, "Say your own words for"),
    h("h3", {}, action.label),
    h("p.quiet", {}, `Recording ${Math.min(done + 1, takes)} of ${takes}`, reason && ` · ${reason}`),
    h(
      "div.row",
      {},
      button("Skip", () => command("skip_prompt"), { icon: "next" }),
      button("Stop", () => command("stop_guide"), { icon: "close", about: "teaching" }),
    ),
  );
}

function picking() {
  return h(
    "div.prompt",
    { key: "picking" },
    h("h3", {}, "Press the control that you want to teach"),
    h("p.quiet", {}, "It will not be carried out."),
    button("Cancel", () => update({ picking: false }), { icon: "close" }),
  );
}

function recording({ steps, stop }) {
  return h(
    "div.prompt",
    { key: "recording" },
    h("h3", {}, "Press the controls for your button, in order"),
    h("p.quiet", { role: "status" }, `${counted(steps.length, "step")} so far.`),
    button("Stop recording", stop, { icon: "check" }),
  );
}

function lesson({ text, forget: { type, ...details } }) {
  const forget = async () => (await command(type, details)) && update({ lesson: null });
  return h("div.lesson", { key: "lesson" }, h("p", {}, text), button("Forget that", forget));
}

function examples(view) {
  const sentences = state.devices[view.device]?.examples?.slice?.(0, EXAMPLES_SHOWN) ?? [];
  const item = (sentence) => h("li", {}, `“${sentence}”`);
  return (
    sentences.length > 0 &&
    h(
      "div.examples",
      { key: "examples" },
      h("h3", {}, "Try saying"),
      h("ul", {}, sentences.map(item)),
      h("p.quiet", {}, "Or say it your own way, then do it by hand. It learns what you meant."),
    )
  );
}

const undoes = (last) => last && (last.label ?? `(${last.final} cannot be taken back)`);

function underWay({ label, undoing }, index) {
  const text = `${undoing ? "Undoing" : "Under way"}: ${label}`;
  return h("p.message.acting", { key: `acting ${index}` }, icon("wait"), text);
}

function trouble([kind, text]) {
  return h("p.message.error.trouble", { key: `trouble ${kind}` }, icon("warning"), text);
}

export function voicePanel(view) {
  const { heard, reply, missed, undoable } = state;
  const asking = state.question ? question(state.question) : state.prompt && prompt(state.prompt);
  return group(
    "section.voice",
    { "aria-label": "Voice control" },
    listeningBar(),
    h(
      "div.tools",
      { key: "tools" },
      button("Undo", () => command("undo"), { icon: "undo", disabled: !undoable, about: undoes(undoable) }),
      state.microphone === "on" && button("Mic off", stopMicrophone, { icon: "muted", class: "mute" }),
    ),
    h(
      "div.talk",
      { key: "talk" },
      Object.entries(state.troubles).map(trouble),
      heard && h("p.heard", { key: "heard", dir: "auto" }, `“${heard}”`),
      reply &&
        h("p.message.reply", { key: "reply", class: reply.tone }, icon(TONE_ICONS[reply.tone]), reply.text),
      state.acting.map(underWay),
      state.picking && picking(),
      state.recording && recording(state.recording),
      asking,
      state.lesson && lesson(state.lesson),
      missed && h("p.missed", { key: "missed" }, MISSED[missed]),
      !asking && !state.picking && examples(view),
    ),
  );
}

export function typedCommand() {
  const submit = async ({ text }, element) => {
    if (text.trim() && (await command("type", { text }))) element.reset();
  };
  return group(
    "section.typing",
    { "aria-label": "Typed commands" },
    form(
      "form",
      submit,
      field("Type a command", "text", { enterkeyhint: "send" }),
      button(null, null, { type: "submit", icon: "next", about: "Send" }),
    ),
  );
}
