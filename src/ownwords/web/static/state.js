// Everything that the page shows. Whoever changes it calls update(), and the page is redrawn from it.

const STORAGE_KEY = "ownwords";

/** How this browser is used. These belong to the device, so they are not kept in the profile. */
export const preferences = {
  welcomed: false,
  microphoneOn: true,
  microphoneId: null,
  switches: 0,
  moveKey: " ",
  clickIsSwitch: false,
  scanSeconds: 1.5,
  repeatSeconds: 0.4,
  theme: "auto",
  textSize: 100,
  voice: null,
  ...storedPreferences(),
};

export const state = {
  /** "connecting", "open" or "lost", with the server's reason if it gave one. */
  connection: "connecting",
  refusal: null,
  remote: false,
  model: { state: "loading" },
  /** This page's microphone: "off", "asking", "on", "suspended", or the name of a fault. */
  microphone: "off",
  microphones: [],
  /** Which page the server listens to: "here", "elsewhere" or null. */
  listeningIn: null,
  listener: "listening",
  asleep: false,
  settings: {},
  devices: {},
  question: null,
  prompt: null,
  /** {label, final}: the last action, which can be taken back or cannot. */
  undoable: null,
  /** The actions that devices have yet to finish. */
  acting: [],
  /** What keeps it from hearing, by kind. */
  troubles: {},
  heard: null,
  /** {text, tone} */
  reply: null,
  /** {text, forget}: what was just learnt, and the message that takes it back. */
  lesson: null,
  /** Set after speech that was not understood: "teachable" or "ignored". */
  missed: null,
  learning: false,
  /** The next control pressed is taught and not carried out. */
  picking: false,
  /** {steps, pressed, stop}, while the controls pressed are becoming a button's steps. */
  recording: null,
  /** Whether the menu is unfolded, on a screen too narrow to show it all the time. */
  menuOpen: false,
  /** {title, body}, where body() describes what the dialog holds. */
  dialog: null,
  /** The text field that the on-screen keyboard types into. */
  typingIn: null,
  /** Answers to GET requests, by path. */
  reports: {},
};

const watchers = [];

export function watch(watcher) {
  watchers.push(watcher);
}

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const watcher of watchers) watcher();
}

export function prefer(changes) {
  Object.assign(preferences, changes);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(preferences));
  } catch {
    // Storage is blocked, so the choice lasts until the page is closed.
  }
  update();
}

function storedPreferences() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    return {};
  }
}
