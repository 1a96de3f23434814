// A cut-away picture of the house. Pressing a device switches it; each room's More has everything else.

import { act, actionButton } from "../actions.js";
import { button, group, heading } from "../controls.js";
import { dismiss, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { hasIcon, icon } from "../icons.js";
import { capital, msg } from "../language.js";
import { state } from "../state.js";

const LAMPLIGHT = "#ffd45e";
const LOOKS_LIKE = {
  coffee: "cup",
  tv: "television",
  washing: "washer",
  dishwasher: "washer",
  stereo: "speaker",
  curtains: "blind",
};
const ROOM_ICONS = {
  "living room": "sofa",
  kitchen: "pan",
  bedroom: "bed",
  bathroom: "bath",
  hall: "door",
  office: "desk",
  garage: "car",
  garden: "tree",
};
const ACTIVATING = ["on", "open", "unlock"];

function symbol({ toggle, kind }, active) {
  if (kind === "lock" && active) return "unlocked";
  const words = toggle.slots.device.toLowerCase().split(" ").reverse();
  const named = kind === "appliance" || kind === "light" ? words.map((word) => LOOKS_LIKE[word] ?? word) : [];
  return [...named, kind, "plug"].find(hasIcon);
}

const roomIcon = (room) => Object.hasOwn(ROOM_ICONS, room) && icon(ROOM_ICONS[room]);

/** The room, and the device as the action would leave it. */
export function housePicture({ slots }, { rooms }) {
  const isMeant = ({ toggle }) => toggle.slots.room === slots.room && toggle.slots.device === slots.device;
  const device = rooms.flatMap((room) => room.devices).find(isMeant);
  const active = ACTIVATING.includes(slots.action);
  const thing = device ? symbol(device, active) : slots.device === "lights" ? "light" : "house";
  return [roomIcon(slots.room), h("span.badge", { class: active && "active" }, icon(thing))];
}

function tile(device, room, mentioned) {
  return h(
    "button.tile",
    {
      key: device.id,
      type: "button",
      class: [device.active && "active", mentioned.includes(device.id) && "mentioned"],
      style: { "--glow": device.rgb ?? LAMPLIGHT },
      "data-device": device.id,
      "data-state": device.state,
      onclick: () => act(device.toggle),
    },
    h("span.badge", {}, icon(symbol(device, device.active))),
    h("span.name", {}, h("span.unseen", {}, room.name, " "), capital(device.name)),
    h("span.state", {}, device.summary),
  );
}

/** A dialog follows the house, whose words change with the language. */
function moreFor(shown, index) {
  const room = () => state.devices.house?.rooms[index] ?? shown;
  const option = (device) => (action) =>
    actionButton(action, {
      about: device.label,
      class: action.rgb && "swatch",
      style: { "--swatch": action.rgb ?? "" },
    });
  const controls = (device) =>
    group(
      "section",
      {},
      h("h3", {}, capital(device.name)),
      h("div.row", {}, device.actions.map(option(device))),
    );
  openDialog({ toString: () => capital(room().name) }, () => [
    dismiss(),
    group(
      "div.row",
      {},
      room().actions.map((action) => actionButton(action)),
    ),
    room().devices.map(controls),
  ]);
}

function roomPicture(room, index, mentioned) {
  const light = room.devices.find((device) => device.kind === "light" && device.active);
  return group(
    "section.room",
    {
      key: index,
      class: light && "lit",
      style: {
        "--glow": light?.rgb ?? LAMPLIGHT,
        "--brightness": (light?.brightness ?? 100) / 100,
        "--tiles": room.devices.length + 1,
      },
    },
    h("h2", {}, roomIcon(room.devices[0]?.toggle.slots.room), capital(room.name)),
    h(
      "div.tiles",
      {},
      room.devices.map((device) => tile(device, room, mentioned)),
      h(
        "button.tile.more",
        { type: "button", onclick: () => moreFor(room, index) },
        icon("more"),
        msg("More"),
        h("span.unseen", {}, " ", msg("for the {room}", { room: room.name })),
      ),
    ),
  );
}

export function house({ rooms, actions, mentioned }) {
  const roof = h(
    "svg.roof",
    { viewBox: "0 0 100 10", preserveAspectRatio: "none", "aria-hidden": true },
    h("path.chimney", { d: "M76 0h5v8h-5z" }),
    h("path", { d: "M0 10 9 2.500h82L100 10z" }),
  );
  const wholeHouse = () =>
    openDialog(msg("Whole house"), () => [
      dismiss(),
      h(
        "div.row",
        {},
        (state.devices.house?.actions ?? actions).map((action) => actionButton(action)),
      ),
    ]);
  return [
    heading(
      msg("House"),
      msg("A pretend house to practise on."),
      button(msg("Whole house"), wholeHouse, { icon: "more" }),
    ),
    h(
      "div.house",
      {},
      roof,
      h(
        "div.rooms",
        {},
        rooms.map((room, index) => roomPicture(room, index, mentioned)),
      ),
    ),
  ];
}
