// What goes by HTTP: the server's reports, and the files that change them.

import { reply } from "./announce.js";
import { NOT_CONNECTED, showRefusal } from "./connection.js";
import { fetchJson } from "./json.js";
import { msg } from "./language.js";
import { state, update } from "./state.js";

const fetching = new Map();

/** The server's answer at `path`: undefined at first, and the page is redrawn when it comes. */
export function report(path) {
  if (!fetching.has(path) && state.connection === "open") {
    const attempt = fetchJson(path).then((answer) => {
      if (fetching.get(path) !== attempt) return;
      if (answer) update({ reports: { ...state.reports, [path]: answer } });
      else reply(msg("That part of the page could not be loaded."), "error");
    });
    fetching.set(path, attempt);
  }
  return state.reports[path];
}

/** Have reports fetched again when they are next shown. */
export function refreshReports() {
  fetching.clear();
  update();
}

/** Send or delete a file. Gives {answer}, or tells the user why not and gives null. */
export async function send(path, method, body) {
  try {
    // With the page's own policy, some browsers would leave out the origin, and be turned away.
    const response = await fetch(path, { method, body, referrerPolicy: "same-origin" });
    const answer = await response.json();
    if (response.ok) return { answer };
    showRefusal(answer.detail);
  } catch {
    showRefusal(NOT_CONNECTED);
  }
  return null;
}
