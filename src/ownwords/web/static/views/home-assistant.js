// Connecting to Home Assistant, and its entities. The token goes to the server once and never comes back.

import { reply } from "../announce.js";
import { command, request } from "../connection.js";
import {
  actionButton,
  button,
  confirmFirst,
  dismiss,
  field,
  form,
  group,
  heading,
  openDialog,
  paged,
  problem,
  section,
} from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { update } from "../state.js";

const PAGE_SIZE = 8;
const ACTIONS_IN_ROW = 2;
const SYMBOLS = {
  light: "light",
  cover: "blind",
  fan: "fan",
  climate: "heater",
  media_player: "speaker",
  lock: "lock",
  scene: "play",
  script: "play",
};

const setUp = { busy: false, error: null, again: false };
const list = { page: 0, search: "" };

function change(part, changes) {
  Object.assign(part, changes);
  update();
}

async function connectHome(values, element) {
  if (setUp.busy) return;
  change(setUp, { busy: true, error: null });
  const error = await request({ type: "connect_home", ...values });
  if (!error) {
    element.reset();
    reply("Connected to Home Assistant.", "done");
  }
  change(setUp, { busy: false, error, again: setUp.again && Boolean(error) });
}

function setUpForm(address) {
  return section(
    "Connect",
    form(
      "form.stack",
      connectHome,
      field("Address", "address", {
        value: address,
        help: "For example: homeassistant.local:8123",
        inputmode: "url",
      }),
      field("Access token", "token", {
        type: "password",
        maxlength: 2000,
        help: "In Home Assistant, open your profile, then Security, and create a long-lived access token.",
      }),
      field("Room that the microphone is in", "area", {
        help: "Optional. Lets “turn on the lights” mean this room's.",
      }),
      problem(setUp.error),
      h(
        "div.row",
        { key: "end" },
        button(setUp.busy ? "Connecting…" : "Connect", null, {
          type: "submit",
          class: "primary",
          icon: "link",
          disabled: setUp.busy,
        }),
        address && button("Cancel", () => change(setUp, { again: false, error: null })),
      ),
    ),
  );
}

function entityRow(entity) {
  const offer = (action) => actionButton(action, { about: entity.name });
  const more = () => openDialog(entity.name, () => [dismiss(), h("div.row", {}, entity.actions.map(offer))]);
  const facts = [entity.area, entity.state, entity.risky && "always asks first"].filter(Boolean);
  return group(
    "li",
    { key: entity.id },
    h("span.badge", { class: entity.state === "on" && "active" }, icon(SYMBOLS[entity.domain] ?? "plug")),
    h("div.about", {}, h("h3", {}, entity.name), h("p.quiet", {}, facts.join(" · "))),
    h(
      "div.row",
      {},
      entity.actions.slice(0, ACTIONS_IN_ROW).map(offer),
      entity.actions.length > ACTIONS_IN_ROW &&
        button(null, more, { icon: "more", about: `More for ${entity.name}` }),
    ),
  );
}

function entities(home) {
  const wanted = list.search.trim().toLowerCase();
  const found = home.entities.filter(({ name, area }) =>
    `${area ?? ""} ${name}`.toLowerCase().includes(wanted),
  );
  const oninput = ({ target }) => change(list, { search: target.value, page: 0 });
  return section(
    "Things to control",
    field("Find by name or room", "search", { oninput, value: list.search }),
    found.length
      ? paged(found, PAGE_SIZE, list, (shown) => h("ul.list", {}, shown.map(entityRow)))
      : h("p.quiet", {}, "Nothing found."),
  );
}

function disconnect() {
  const consequence = "The token is deleted. Your recordings stay, and work again when you reconnect.";
  confirmFirst("Disconnect Home Assistant?", consequence, "Disconnect", () => command("forget_home"));
}

export function homeAssistant(home) {
  if (!home)
    return [
      heading("Home Assistant", "Control your real lights, blinds and doors with your own words."),
      setUpForm(),
    ];
  return [
    heading(
      "Home Assistant",
      home.address,
      button("Change", () => change(setUp, { again: true }), { icon: "edit", about: "the address or token" }),
      button("Disconnect", disconnect),
    ),
    h(
      "p.message",
      { class: home.connected ? "done" : "error", role: "status" },
      icon(home.connected ? "check" : "warning"),
      home.message,
    ),
    setUp.again && setUpForm(home.address),
    entities(home),
  ];
}
