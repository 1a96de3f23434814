// Only English is heard well untaught. With no words of their own, others who cannot press have no way in.

import { command } from "./connection.js";
import { fetchJson } from "./json.js";
import { language } from "./language.js";
import { prefer, preferences, state } from "./state.js";
import { currentView } from "./views/index.js";

/** `learnt` is the report on the user's words. */
export const needsWords = (learnt) =>
  (state.settings.language ?? language.code) !== "en" && !learnt?.recordings.length;

/** The first time that this browser listens, however it came to. After that, the user decides when to teach. */
export async function askForFirstWords() {
  // A new profile has no language until the server has taken up the page's.
  if (preferences.hasListened || state.listeningIn !== "here" || !state.settings.language) return;
  prefer({ hasListened: true });
  if (needsWords(await fetchJson("/api/words")) && !state.prompt)
    command("guide", { device: currentView().device });
}
