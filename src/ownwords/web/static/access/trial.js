// A change to how one presses is kept only if it can be confirmed in the new way, so none locks its user out.

import { button } from "../controls.js";
import { closeDialog, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { prefer, preferences, state, watch } from "../state.js";

const TRIAL_SECONDS = 45;

/** {dialog, before, timer} */
let trial = null;

// However the dialog goes, the trial goes with it.
watch(() => {
  if (!trial || state.dialog === trial.dialog) return;
  clearTimeout(trial.timer);
  Object.assign(preferences, trial.before);
  trial = null;
});

export function tryOut(changes) {
  if (Object.entries(changes).every(([name, value]) => preferences[name] === value)) return;
  const keep = () => {
    closeDialog();
    prefer(changes);
  };
  openDialog(msg("Keep this way of pressing?"), () => [
    h("p", {}, msg("Try it now. Unless you keep it, the old way comes back by itself in under a minute.")),
    h("div.row", {}, button(msg("Go back"), closeDialog), button(msg("Keep this way"), keep)),
  ]);
  const before = Object.fromEntries(Object.keys(changes).map((name) => [name, preferences[name]]));
  trial = { dialog: state.dialog, before, timer: setTimeout(closeDialog, 1000 * TRIAL_SECONDS) };
  Object.assign(preferences, changes); // not stored, so a reload ends the trial too
}
