// What pressing a device's control does. An action is {device, frame, slots, label}.

import { command } from "./connection.js";
import { button } from "./controls.js";
import { closeDialog } from "./dialogs.js";
import { state, update } from "./state.js";

/** Carry out a device's action by hand, or teach it if the user is picking one to teach. */
export async function act({ device, frame, slots, label }) {
  if (state.picking) return teach({ device, frame, slots });
  closeDialog();
  if (!(await command("act", { device, frame, slots })) || !state.recording) return;
  state.recording.pressed({ device, frame, slots }, label ?? [frame, ...Object.values(slots)].join(" "));
  update();
}

export function teach({ device, frame, slots }) {
  update({ picking: false, dialog: null });
  command("teach", { device, frame, slots });
}

export const isSameAction = (a, b) =>
  a.frame === b.frame &&
  Object.keys({ ...a.slots, ...b.slots }).every((slot) => a.slots[slot] === b.slots[slot]);

export function actionButton(action, props = {}) {
  return button(action.label, () => act(action), props);
}
