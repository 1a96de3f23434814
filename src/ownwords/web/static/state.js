// Everything that the page shows. Whoever changes it calls update(), and the page is redrawn from it.

const STORAGE_KEY = "ownwords";

/** How this browser is used. These belong to the device, so they are not kept in the profile. */
export const preferences = {
  welcomed: false,
  hasListened: false,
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
  cues: true,
  /** The last that was used here, so that the page starts in it. */
  language: "en",
  ...stored("localStorage"),
};

/** What this tab alone remembers across a reload. */
export const tab = { shouldListen: false, ...stored("sessionStorage") };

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
  /** It `interrupts` if it came while a dialog was open, and is then shown over that. */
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
  /** What the last press did, or the next will do. It is shown over everything. */
  hint: null,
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
  store("localStorage", changes);
  update();
}

export function noteInTab(changes) {
  Object.assign(tab, changes);
  store("sessionStorage", changes);
}

addEventListener("storage", () => {
  Object.assign(preferences, stored("localStorage"));
  update();
});

/** Only the changes are written, so that no tab puts back what another has changed. */
function store(storage, changes) {
  try {
    window[storage].setItem(STORAGE_KEY, JSON.stringify({ ...stored(storage), ...changes }));
  } catch {
    // Storage is blocked, so the choice lasts until the page is closed.
  }
}

function stored(storage) {
  try {
    return JSON.parse(window[storage].getItem(STORAGE_KEY));
  } catch {
    return {};
  }
}
