// A device that a developer has added. Its controls come from its frames, so it needs no page of its own.

import { report } from "../connection.js";
import { act, button, capital, dismiss, heading, openDialog, paged, section } from "../controls.js";
import { h } from "../dom.js";

const PAGE_SIZE = 24;

const plain = (name) => capital(name.replaceAll("_", " "));

/** Ask for each slot's value in turn, then do the action. */
function fillIn(command, slots = {}) {
  const slot = command.slots.find(({ name }) => !Object.hasOwn(slots, name));
  if (!slot) return act({ frame: command.frame, slots });
  const place = {};
  const option = ({ value, label }) =>
    button(label, () => fillIn(command, { ...slots, [slot.name]: value }), { key: `${slot.name}=${value}` });
  openDialog(`${plain(command.frame)}: ${plain(slot.name).toLowerCase()}`, () => [
    dismiss(),
    paged(slot.values, PAGE_SIZE, place, (values) => h("div.row", {}, values.map(option))),
  ]);
}

export function otherDevice(name, title, view) {
  const commands = report(`/api/devices/${encodeURIComponent(name)}`)?.commands ?? [];
  const facts = Object.entries(view).filter(([key]) => key !== "examples");
  const fact = ([key, value]) => [
    h("dt", {}, plain(key)),
    h("dd", {}, typeof value === "string" ? value : JSON.stringify(value)),
  ];
  return [
    heading(title, "Say a command your own way, then press it here, and it will be learnt."),
    facts.length > 0 && section("Now", h("dl", {}, facts.map(fact))),
    section(
      "Commands",
      h(
        "div.row",
        {},
        commands.map((command) => button(plain(command.frame), () => fillIn(command))),
      ),
    ),
  ];
}
