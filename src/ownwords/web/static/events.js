// What each event from the server does to the page.

import { announce, reply } from "./announce.js";
import { refreshReports, request } from "./connection.js";
import { keepAwake, offerMicrophone } from "./microphone.js";
import { speak } from "./sound.js";
import { preferences, state, update } from "./state.js";
import { currentView } from "./views/index.js";

const HANDLERS = {
  hello({ remote, devices }) {
    for (const name of Object.keys(state.devices)) if (!devices.includes(name)) delete state.devices[name];
    if (state.connection === "lost") announce("Connected again.");
    update({ connection: "open", refusal: null, remote });
    refreshReports();
    offerMicrophone();
    request({ type: "focus", device: currentView().device ?? null });
  },
  model(model) {
    if (model.state === "ready" && state.model.state === "downloading")
      announce("The speech model is ready.");
    update({ model });
  },
  microphone({ where }) {
    if (where === "elsewhere" && state.listeningIn !== where) announce("Listening in another window.");
    update({ listeningIn: where });
    keepAwake();
  },
  state: (event) => update({ listener: event.state }),
  level({ level }) {
    document.querySelector(".meter")?.style.setProperty("--level", level);
  },
  asleep({ asleep }) {
    if (asleep !== state.asleep) announce(asleep ? "Asleep." : "Awake.");
    update({ asleep });
  },
  settings: (settings) => update({ settings }),
  undoable: ({ label, final }) => update({ undoable: label || final ? { label, final } : null }),
  trouble({ kind, text }) {
    const troubles = { ...state.troubles, [kind]: text };
    if (text) announce(text);
    else delete troubles[kind];
    update({ troubles });
  },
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
    const stale = state.reply?.tone === "done" && question.kind !== "teach";
    update({ question, missed: null, ...(stale && { reply: null }) });
    announce([question.text, ...question.options.map((option) => option.label)].join(" "));
  },
  question_closed({ id }) {
    if (state.question?.id === id) update({ question: null });
  },
  prompt(prompt) {
    update({ prompt: prompt.action ? prompt : null, missed: null });
    if (prompt.action) announce(prompt.text);
    else if (prompt.text) reply(prompt.text);
  },
  heard({ status, source, text, teachable }) {
    // Other talk in the room must neither wipe the last reply nor make a screen reader chatter.
    if (status === "rejected" && source === "voice") update({ missed: teachable ? "teachable" : "ignored" });
    else update({ heard: text, reply: null, lesson: null, missed: null });
  },
  acted(event) {
    if (event.source === "hand") update({ heard: null, lesson: null });
    reply(event.reply || event.action.label, "done");
    // Whoever speaks to the page may be unable to scroll it.
    if (event.source === "voice" && !preferences.switches) {
      requestAnimationFrame(() => document.querySelector(".mentioned")?.scrollIntoView({ block: "nearest" }));
    }
  },
  undone(event) {
    update({ heard: null });
    reply(event.reply, "done");
  },
  unknown_words: ({ text }) => reply(text),
  word_learnt({ text, word, action }) {
    // If the word came with a recording, forgetting the recording forgets both.
    const recording = state.lesson?.label === action.label && state.lesson;
    if (recording) showLesson({ ...recording, text: `${recording.text}. ${text}`, label: null });
    else showLesson({ text, forget: { type: "unlearn_word", text: word } });
  },
  taught({ text, id, action }) {
    update({ heard: null }); // an English spelling of the user's own word would only puzzle them
    showLesson({ text, forget: { type: "unlearn", id }, label: action.label });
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
  say: ({ text }) => speak(text),
  notice: ({ text }) => reply(text),
  error: ({ text }) => reply(text, "error"),
};

export function handle(event) {
  HANDLERS[event.type]?.(event);
}

function showLesson(lesson) {
  update({ lesson, missed: null });
  announce(lesson.text);
  refreshReports();
}
