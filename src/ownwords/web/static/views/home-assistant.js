// Connecting to Home Assistant, and its entities. The token goes to the server once and never comes back.

import { actionButton, isSameAction } from "../actions.js";
import { reply } from "../announce.js";
import { command, request } from "../connection.js";
import {
  button,
  choice,
  facts,
  field,
  form,
  heading,
  listItem,
  paged,
  problem,
  section,
} from "../controls.js";
import { confirmFirst, dismiss, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { msg } from "../language.js";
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

const setUp = { busy: false, error: null, again: false, searching: false, found: null };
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
    reply(msg("Connected to Home Assistant."), "done");
  }
  change(setUp, { busy: false, error, again: setUp.again && Boolean(error) });
}

async function search() {
  change(setUp, { searching: true, error: null });
  try {
    const { homes, detail } = await (await fetch("/api/homes")).json();
    change(setUp, { searching: false, found: homes, error: detail });
  } catch {
    change(setUp, { searching: false, error: msg("The network could not be searched.") });
  }
}

function foundHomes() {
  const offer = ({ name, address }) =>
    button(msg("{name}, at {address}", { name, address }), ({ target }) => {
      const { elements } = target.closest("form");
      elements.address.value = address;
      elements.token.focus();
    });
  return h(
    "div.row",
    { key: "found" },
    button(setUp.searching ? msg("Searching…") : msg("Find it on this network"), search, {
      disabled: setUp.searching,
    }),
    setUp.found?.map(offer),
    setUp.found?.length === 0 && h("p.quiet", { role: "status" }, msg("None was found. Enter its address.")),
  );
}

function setUpForm(address) {
  return section(
    msg("Connect"),
    form(
      "form.stack",
      connectHome,
      foundHomes(),
      field(msg("Address"), "address", {
        value: address,
        help: msg("For example: homeassistant.local"),
        inputmode: "url",
      }),
      field(msg("Access token"), "token", {
        type: "password",
        maxlength: 2000,
        help: msg(
          "In Home Assistant, open your profile, then Security, and create a long-lived access token.",
        ),
      }),
      problem(setUp.error),
      h(
        "div.row",
        { key: "end" },
        button(setUp.busy ? msg("Connecting…") : msg("Connect"), null, {
          type: "submit",
          class: "primary",
          icon: "link",
          disabled: setUp.busy,
        }),
        address && button(msg("Cancel"), () => change(setUp, { again: false, error: null })),
      ),
    ),
  );
}

function room({ area, areas }) {
  const rooms = [...areas.map(({ id, name }) => [id, name]), ["", msg("No room")]];
  const help = msg("“Turn on the lights” means this room's. Each voice satellite uses its own room.");
  const choose = (id) => command("configure_home", { area: id });
  return areas.length > 0 && choice(msg("Room that the microphone is in"), help, rooms, area ?? "", choose);
}

function trustButton({ id, name, risky }) {
  const trust = () => command("configure_home", { trusted: { [id]: risky } });
  return button(risky ? msg("Do without asking") : msg("Ask first"), trust, { about: name });
}

const badge = ({ domain }, active) =>
  h("span.badge", { class: active && "active" }, icon(SYMBOLS[domain] ?? "plug"));

export function entityPicture(action, home) {
  const entity = home.entities.find(({ actions }) => actions.some((each) => isSameAction(each, action)));
  return entity && badge(entity, false);
}

function entityRow(entity) {
  const offer = (action) => actionButton(action, { about: entity.name });
  const more = () => openDialog(entity.name, () => [dismiss(), h("div.row", {}, entity.actions.map(offer))]);
  const about = facts(
    entity.area,
    entity.summary,
    entity.risky && (entity.unfamiliar ? msg("asks first when spoken") : msg("always asks first")),
    entity.needs_code && msg("needs a default code in Home Assistant"),
    !(entity.actions.length || entity.needs_code) && msg("use it in Home Assistant, and that appears here"),
  );
  return listItem(
    { key: entity.id, badge: badge(entity, entity.state === "on"), title: entity.name, about },
    entity.actions.slice(0, ACTIONS_IN_ROW).map(offer),
    entity.actions.length > ACTIONS_IN_ROW &&
      button(null, more, { icon: "more", about: msg("More for {name}", { name: entity.name }) }),
    entity.unfamiliar && trustButton(entity),
  );
}

function entities(home) {
  const wanted = list.search.trim().toLowerCase();
  const found = home.entities.filter(({ name, area }) =>
    `${area ?? ""} ${name}`.toLowerCase().includes(wanted),
  );
  const oninput = ({ target }) => change(list, { search: target.value, page: 0 });
  return section(
    msg("Things to control"),
    field(msg("Find by name or room"), "search", { oninput, value: list.search }),
    found.length
      ? paged(found, PAGE_SIZE, list, (shown) => h("ul.list", {}, shown.map(entityRow)))
      : h("p.quiet", {}, msg("Nothing found.")),
  );
}

function disconnect() {
  const consequence = msg("The token is deleted. Your recordings stay, and work again when you reconnect.");
  confirmFirst(msg("Disconnect Home Assistant?"), consequence, msg("Disconnect"), () =>
    command("forget_home"),
  );
}

export function homeAssistant(home) {
  if (!home)
    return [
      heading(msg("Home Assistant"), msg("Control your real lights, blinds and doors with your own words.")),
      setUpForm(),
    ];
  return [
    heading(
      msg("Home Assistant"),
      home.address,
      button(msg("Change"), () => change(setUp, { again: true }), {
        icon: "edit",
        about: msg("the address or token"),
      }),
      button(msg("Disconnect"), disconnect),
    ),
    h(
      "p.message",
      { class: home.connected ? "done" : "error", role: "status" },
      icon(home.connected ? "check" : "warning"),
      home.message,
    ),
    setUp.again && setUpForm(home.address),
    entities(home),
    room(home),
  ];
}
