// The panel beside every view: whether it is listening, what it made of the last command, and what it asks.

import { command } from "../connection.js";
import { button, facts, field, form, group, picture, warning } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { msg, plural, quoted } from "../language.js";
import { stopMicrophone } from "../microphone.js";
import { state, update } from "../state.js";
import { pictureOf } from "./index.js";
import { question } from "./question.js";
import { statusBar } from "./status.js";

const TONE_ICONS = { done: "check", note: "words", error: "warning" };
const MISSED = {
  teachable: msg("Not understood. If that was a command, do it by hand now to teach it."),
  ignored: msg("Heard something, and let it pass."),
};
const EXAMPLES_SHOWN = 3;

function prompt({ action, reason, done, takes }) {
  return group(
    "div.prompt",
    { key: "prompt" },
    h("p", {}, msg("Say your own words for")),
    h("h3", {}, picture(pictureOf(action)), action.label),
    facts(msg("Recording {number} of {takes}", { number: Math.min(done + 1, takes), takes }), reason),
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

const trouble = ([kind, text]) => warning(text, { key: `trouble ${kind}`, class: "trouble" });

export function voicePanel(view) {
  const { heard, reply, missed, undoable } = state;
  const asking = state.question
    ? !state.question.interrupts && question(state.question)
    : state.prompt && prompt(state.prompt);
  return group(
    "section.voice",
    { "aria-label": msg("Voice control") },
    statusBar(),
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
