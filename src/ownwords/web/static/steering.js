// What the user's voice does to the page itself: changing view, and standing in for a switch.

import { chooseAsOf, move } from "./access/scanning.js";
import { tryOut } from "./access/trial.js";
import { announce } from "./announce.js";
import { cue } from "./sound.js";
import { preferences } from "./state.js";
import { allViews, currentView } from "./views/index.js";

export const controlFor = (view) => `control_show_${view.id.replace("-", "_")}`;

/** `ago` is how many seconds ago the sound began. */
export function steer({ control, ago }) {
  if (control === "control_choose") return preferences.switches ? chooseAsOf(ago) : tryOut({ switches: 1 });
  if (control === "control_move") return preferences.switches ? move() : tryOut({ switches: 2 });
  const views = allViews();
  const next = views[(views.findIndex(({ id }) => id === currentView().id) + 1) % views.length];
  const named = views.find((view) => controlFor(view) === control) ?? views[0];
  const view = control === "control_next_view" ? next : named;
  location.hash = view.id;
  announce(view.title);
  cue("done");
}
