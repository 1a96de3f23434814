// Tells the user, and their screen reader, what has happened.

import { state, update } from "./state.js";

const KEPT = 5;

export function announce(text) {
  const log = document.getElementById("announcements");
  const line = document.createElement("p");
  line.textContent = text;
  log.append(line);
  if (log.children.length > KEPT) log.firstElementChild.remove();
}

/** Show and announce a reply. `tone` is "done", "note" or "error". */
export function reply(text, tone = "note") {
  // Words that have had their reply did not cause this error.
  const heard = tone === "error" && state.reply ? null : state.heard;
  update({ heard, reply: { text, tone }, missed: null });
  announce(text);
}

/** Show something that lasts, until it is given again with no text. */
export function showTrouble(kind, text) {
  const { [kind]: before, ...troubles } = state.troubles;
  if (text) {
    announce(text);
    update({ troubles: { ...troubles, [kind]: text }, heard: null, reply: null });
  } else if (before) update({ troubles });
}
