// What each event from the server does to the page.

import { isSameAction } from "./actions.js";
import { announce, reply, showTrouble } from "./announce.js";
import { keepAwake } from "./awake.js";
import { request } from "./connection.js";
import { askForFirstWords } from "./first-words.js";
import { language, msg, sentences, useLanguage } from "./language.js";
import { listeningMoved, offerMicrophone } from "./microphone.js";
import { refreshReports } from "./reports.js";
import { cue } from "./sound.js";
import { say } from "./speech.js";
import { preferences, state, update } from "./state.js";
import { steer } from "./steering.js";
import { currentView } from "./views/index.js";

const HANDLERS = {
  hello({ remote, devices }) {
    for (const name of Object.keys(state.devices)) if (!devices.includes(name)) delete state.devices[name];
    if (state.connection === "lost") announce(msg("Connected again."));
    update({ connection: "open", refusal: null, remote });
    refreshReports();
    offerMicrophone();
    request({ type: "focus", device: currentView().device ?? null });
  },
  model(model) {
    if (model.state === "ready" && state.model.state === "downloading")
      announce(msg("The speech model is ready."));
    update({ model });
  },
  microphone({ where }) {
    if (where === "elsewhere" && state.listeningIn !== where) announce(msg("Listening in another window."));
    listeningMoved(where);
    askForFirstWords();
    keepAwake();
  },
  state: (event) => update({ listener: event.state }),
  level({ level }) {
    document.querySelector(".meter")?.style.setProperty("--level", level);
  },
  asleep({ asleep }) {
    if (asleep !== state.asleep) announce(asleep ? msg("Asleep.") : msg("Awake."));
    update({ asleep });
  },
  settings(settings) {
    const changed = settings.language !== state.settings.language;
    update({ settings, ...(changed && { heard: null, reply: null, lesson: null }) });
    if (changed) refreshReports();
    // A new profile starts in this browser's language, which the first screen offers to change.
    if (settings.language) useLanguage(settings.language);
    else request({ type: "configure", language: language.code });
    askForFirstWords();
  },
  steer,
  undoable: ({ label, final }) => update({ undoable: label || final ? { label, final } : null }),
  trouble: ({ kind, text }) => showTrouble(kind, text),
  acting({ actions }) {
    // The result of an earlier action must not pass for that of a new one.
    const begun = actions.length > state.acting.length;
    update({ acting: actions, ...(begun && { reply: null, missed: null }) });
  },
  device({ device, view }) {
    const devices = { ...state.devices, [device]: view };
    if (view === null) delete devices[device];
    update({ devices });
  },
  question(question) {
    const repeated = state.reply && question.text.includes(state.reply.text);
    const stale = repeated || (state.reply?.tone === "done" && question.kind !== "teach");
    const interrupts = Boolean(state.dialog || state.typingIn);
    update({ question: { ...question, interrupts }, missed: null, ...(stale && { reply: null }) });
    announce(sentences(question.text, ...question.options.map((option) => option.label)));
    cue("asking");
  },
  question_closed({ id }) {
    if (state.question?.id === id) update({ question: null });
  },
  prompt(prompt) {
    update({ prompt: prompt.action ? prompt : null, missed: null });
    if (prompt.action) {
      announce(prompt.text);
      cue("asking");
    } else if (prompt.text) reply(prompt.text);
  },
  heard({ status, source, text, teachable }) {
    const overheard = status === "rejected" && source === "voice";
    // Other talk in the room must not wipe the last reply, nor make a sound or a screen reader chatter.
    if (overheard && !teachable) return update({ missed: "ignored" });
    if (overheard) update({ heard: null, reply: null, missed: "teachable" });
    else update({ heard: text, reply: null, lesson: null, missed: null });
    if (status === "rejected") cue("missed");
  },
  acted(event) {
    if (event.source === "hand") update({ heard: null, lesson: null });
    reply(event.reply || event.action.label, "done");
    cue("done");
    // Whoever speaks to the page may be unable to scroll it.
    if (event.source === "voice" && !preferences.switches) {
      requestAnimationFrame(() => document.querySelector(".mentioned")?.scrollIntoView({ block: "nearest" }));
    }
  },
  undone(event) {
    update({ heard: null });
    reply(event.reply, "done");
    cue("done");
  },
  unknown_words: ({ text }) => reply(text),
  word_learnt({ text, word, action }) {
    // If the word came with a recording, forgetting the recording forgets both.
    const recording = state.lesson?.action && isSameAction(state.lesson.action, action) && state.lesson;
    if (recording)
      showLesson({
        ...recording,
        text: sentences(msg("{sentence}.", { sentence: recording.text }), text),
        action: null,
      });
    else showLesson({ text, forget: { type: "unlearn_word", text: word } });
  },
  taught({ text, id, action }) {
    update({ heard: null }); // an English spelling of the user's own word would only puzzle them
    showLesson({ text, forget: { type: "unlearn", id }, action });
  },
  untaught({ id }) {
    if (state.lesson?.forget.id === id) update({ lesson: null });
    refreshReports();
  },
  word_unlearnt({ word }) {
    if (state.lesson?.forget.text === word) update({ lesson: null });
    refreshReports();
  },
  learning({ busy }) {
    update({ learning: busy });
    if (!busy) refreshReports();
  },
  say: ({ text, parts }) => say(parts ?? [{ text }]),
  notice: ({ text }) => reply(text),
  error({ text }) {
    reply(text, "error");
    cue("failed");
  },
};

export function handle(event) {
  HANDLERS[event.type]?.(event);
}

function showLesson(lesson) {
  update({ lesson, missed: null });
  announce(lesson.text);
  refreshReports();
}
