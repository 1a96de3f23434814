// A device that a developer has added. Its controls come from its frames, so it needs no page of its own.

import { act } from "../actions.js";
import { button, heading, paged, section } from "../controls.js";
import { dismiss, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { capital, msg } from "../language.js";
import { report } from "../reports.js";

const PAGE_SIZE = 24;

const places = new Map();

const plain = (name) => capital(name.replaceAll("_", " "));

const titleOf = (command, slot) =>
  msg("{subject}: {detail}", { subject: capital(command.label), detail: slot.label });

/** The values of the next slot to fill. Choosing the last slot's value does the action. */
function values(command, slots, place) {
  const [slot, ...rest] = command.slots.filter(({ name }) => !Object.hasOwn(slots, name));
  const choose = (value, label) => {
    const filled = { ...slots, [slot.name]: value };
    if (!rest.length) return act({ device: command.device, frame: command.frame, slots: filled, label });
    const next = {};
    openDialog(titleOf(command, rest[0]), () => [dismiss(), values(command, filled, next)]);
  };
  const option = ({ value, label }) =>
    button(label, () => choose(value, label), { key: `${slot.name}=${value}` });
  return paged(slot.values, PAGE_SIZE, place, (shown) => h("div.row", {}, shown.map(option)));
}

function withSlots(command) {
  if (!places.has(command.frame)) places.set(command.frame, {});
  return section(titleOf(command, command.slots[0]), values(command, {}, places.get(command.frame)));
}

export function otherDevice(name, title, view) {
  const commands = report(`/api/devices/${encodeURIComponent(name)}`)?.commands ?? [];
  const simple = commands.filter(({ slots }) => !slots.length);
  const entries = Object.entries(view).filter(([key]) => key !== "examples");
  const entry = ([key, value]) => [
    h("dt", {}, plain(key)),
    h("dd", {}, typeof value === "string" ? value : JSON.stringify(value)),
  ];
  const press = ({ frame, label }) =>
    button(capital(label), () => act({ device: name, frame, slots: {}, label }));
  return [
    heading(title, msg("Say a command your own way, then press it here, and it will be learnt.")),
    entries.length > 0 && section(msg("Now"), h("dl", {}, entries.map(entry))),
    simple.length > 0 && section(msg("Commands"), h("div.row", {}, simple.map(press))),
    commands.filter(({ slots }) => slots.length).map(withSlots),
  ];
}
