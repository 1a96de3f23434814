// The panel beside every view: whether it is listening, what it made of the last command, and what it asks.

import { command } from "../connection.js";
import { button, field, form, group } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { msg, plural, quoted } from "../language.js";
import { FAULTS, listenHere, startMicrophone, stopMicrophone } from "../microphone.js";
import { preferences, state, update } from "../state.js";
import { pictureOf } from "./index.js";
import { question } from "./question.js";

const LISTENER = {
  listening: [msg("Listening"), msg("Speak any time.")],
  hearing: [msg("Hearing you"), msg("Go on.")],
  waiting: [msg("Waiting"), msg("Take your time.")],
  muted: [msg("Playing sound"), msg("Only urgent words are heard.")],
};
const TONE_ICONS = { done: "check", note: "words", error: "warning" };
const MISSED = {
  teachable: msg("Not understood. If that was a command, do it by hand now to teach it."),
  ignored: msg("Heard something, and let it pass."),
};
const EXAMPLES_SHOWN = 3;

/** {look, symbol, title, detail, remedy}: the first thing that stands between the user and being heard. */
function status() {
  const { connection, microphone, model, listener } = state;
  const stalled = (symbol, title, detail, remedy) => ({ look: "stalled", symbol, title, detail, remedy });
  const fault = (title, detail, remedy) => ({ look: "fault", symbol: "warning", title, detail, remedy });
  const remedy = (label, onclick) => button(label, onclick, { class: "primary", key: "remedy" });
  if (connection === "connecting") return stalled("wait", msg("Connecting"), msg("One moment."));
  if (connection === "lost") {
    return fault(
      msg("Not connected"),
      state.refusal ?? msg("Is ownwords still running? This page keeps trying by itself."),
    );
  }
  if (microphone in FAULTS)
    return fault(msg("No microphone"), FAULTS[microphone], remedy(msg("Try again"), startMicrophone));
  if (model.state === "failed")
    return fault(msg("No speech model"), msg("{fault}. It keeps trying by itself.", { fault: model.text }));
  if (model.state === "downloading") {
    const progress = h("progress", {
      max: model.total,
      value: model.megabytes,
      "aria-label": msg("Download"),
    });
    const detail = msg("{megabytes} of about {total} MB. This happens only once.", model);
    return stalled("download", msg("Fetching the speech model"), detail, progress);
  }
  if (microphone === "off") {
    const detail = state.listeningIn
      ? msg("It is listening in another window.")
      : msg("You can still press and type.");
    return stalled(
      "muted",
      msg("Microphone off"),
      detail,
      remedy(msg("Turn on the microphone"), startMicrophone),
    );
  }
  if (microphone === "asking")
    return stalled("wait", msg("Opening the microphone"), msg("If the browser asks, choose Allow."));
  if (microphone === "suspended")
    return stalled("muted", msg("Paused by the browser"), msg("Press anything to go on."));
  if (state.listeningIn === "elsewhere") {
    const here = remedy(msg("Listen here"), listenHere);
    return stalled(
      "muted",
      msg("Listening in another window"),
      msg("This one takes over when that one closes."),
      here,
    );
  }
  if (model.state === "loading")
    return stalled("wait", msg("Getting ready"), msg("Loading the speech model."));
  if (state.asleep) {
    return stalled(
      "moon",
      msg("Asleep"),
      msg("It waits for your wake sound."),
      remedy(msg("Wake up"), () => command("wake")),
    );
  }
  const handsFree = state.settings.hands_free !== false;
  const talk =
    !handsFree && remedy(listener === "idle" ? msg("Talk") : msg("I have finished"), () => command("press"));
  if (listener === "idle") {
    const how = preferences.switches
      ? msg("Choose Talk, then speak.")
      : msg("Press Talk or Space, then speak.");
    return stalled("microphone", msg("Ready"), how, talk);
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

function prompt({ action, reason, done, takes }) {
  return group(
    "div.prompt",
    { key: "prompt" },
    h("p", {}, msg("Say your own words for")),
    h("h3", {}, h("span.picture", { "aria-hidden": true }, pictureOf(action)), action.label),
    h(
      "p.quiet",
      {},
      msg("Recording {number} of {takes}", { number: Math.min(done + 1, takes), takes }),
      reason && ` · ${reason}`,
    ),
    h(
      "div.row",
      {},
      button(msg("Skip"), () => command("skip_prompt"), { icon: "next" }),
      button(msg("Stop teaching"), () => command("stop_guide"), { icon: "close" }),
    ),
  );
}

function picking() {
  return h(
    "div.prompt",
    { key: "picking" },
    h("h3", {}, msg("Press the control that you want to teach")),
    h("p.quiet", {}, msg("It will not be carried out.")),
    button(msg("Cancel"), () => update({ picking: false }), { icon: "close" }),
  );
}

function recording({ steps, stop }) {
  return h(
    "div.prompt",
    { key: "recording" },
    h("h3", {}, msg("Press the controls for your button, in order")),
    h("p.quiet", { role: "status" }, plural("{count} step so far.", "{count} steps so far.", steps.length)),
    button(msg("Stop recording"), stop, { icon: "check" }),
  );
}

function lesson({ text, forget: { type, ...details } }) {
  const forget = async () => (await command(type, details)) && update({ lesson: null });
  return h("div.lesson", { key: "lesson" }, h("p", {}, text), button(msg("Forget that"), forget));
}

function examples(view) {
  const sentences = state.devices[view.device]?.examples?.slice?.(0, EXAMPLES_SHOWN) ?? [];
  const item = (sentence) => h("li", { dir: "auto" }, quoted(sentence));
  return (
    sentences.length > 0 &&
    h(
      "div.examples",
      { key: "examples" },
      h("h3", {}, msg("Try saying")),
      h("ul", {}, sentences.map(item)),
      h("p.quiet", {}, msg("Or say it your own way, then do it by hand. It learns what you meant.")),
    )
  );
}

const undoes = (last) => last && (last.label ?? msg("({label} cannot be taken back)", { label: last.final }));

function underWay({ label, undoing }, index) {
  const text = undoing ? msg("Undoing: {label}", { label }) : msg("Under way: {label}", { label });
  return h("p.message.acting", { key: `acting ${index}` }, icon("wait"), text);
}

function trouble([kind, text]) {
  return h("p.message.error.trouble", { key: `trouble ${kind}` }, icon("warning"), text);
}

export function voicePanel(view) {
  const { heard, reply, missed, undoable } = state;
  const asking = state.question
    ? !state.question.interrupts && question(state.question)
    : state.prompt && prompt(state.prompt);
  return group(
    "section.voice",
    { "aria-label": msg("Voice control") },
    listeningBar(),
    h(
      "div.tools",
      { key: "tools" },
      button(msg("Undo"), () => command("undo"), {
        icon: "undo",
        disabled: !undoable,
        about: undoes(undoable),
      }),
      state.microphone === "on" && button(msg("Mic off"), stopMicrophone, { icon: "muted", class: "mute" }),
    ),
    h(
      "div.talk",
      { key: "talk" },
      Object.entries(state.troubles).map(trouble),
      heard && h("p.heard", { key: "heard", dir: "auto" }, quoted(heard)),
      reply &&
        h(
          "p.message.reply",
          { key: "reply", class: reply.tone },
          icon(TONE_ICONS[reply.tone]),
          h("span", { dir: "auto" }, reply.text),
        ),
      missed && h("p.missed", { key: "missed" }, MISSED[missed]),
      state.acting.map(underWay),
      state.picking && picking(),
      state.recording && recording(state.recording),
      asking,
      state.lesson && lesson(state.lesson),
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
    { "aria-label": msg("Typed commands") },
    form(
      "form",
      submit,
      field(msg("Type a command"), "text", { enterkeyhint: "send" }),
      button(null, null, { type: "submit", icon: "next", about: msg("Send") }),
    ),
  );
}
