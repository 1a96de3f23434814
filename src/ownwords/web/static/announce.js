// Tells screen readers what has happened.

import { update } from "./state.js";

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
  update({ reply: { text, tone }, missed: null });
  announce(text);
}
