// Dialogs. One is open at a time, though the keyboard and a question may lie over it.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { msg } from "./language.js";
import { update } from "./state.js";

export function openDialog(title, body) {
  update({ dialog: { title, body } });
}

export function closeDialog() {
  update({ dialog: null });
}

export const dismiss = () => button(msg("Close"), closeDialog, { icon: "close", class: "dismiss" });

/** Ask before something that cannot be taken back. Scanning and the keyboard start on the safe answer. */
export function confirmFirst(title, consequence, verb, proceed) {
  const confirmed = () => {
    closeDialog();
    proceed();
  };
  openDialog(title, () => [
    h("p", {}, consequence),
    h("div.row", {}, button(msg("Keep it"), closeDialog), button(verb, confirmed, { class: "danger" })),
  ]);
}
