// The views, in the order of the menu. One with a `device` is drawn from that device's state,
// and its `picture` shows one of that device's actions.

import { icon } from "../icons.js";
import { capital, msg } from "../language.js";
import { state } from "../state.js";
import { buttons } from "./buttons.js";
import { otherDevice } from "./device.js";
import { entityPicture, homeAssistant } from "./home-assistant.js";
import { house, housePicture } from "./house.js";
import { movePicture, patience } from "./patience.js";
import { settings } from "./settings.js";
import { teaching } from "./teaching.js";
import { myWords } from "./words.js";

const DEVICE_VIEWS = [
  { id: "house", title: msg("House"), icon: "house", device: "house", draw: house, picture: housePicture },
  {
    id: "patience",
    title: msg("Patience"),
    icon: "cards",
    device: "patience",
    draw: patience,
    picture: movePicture,
  },
  { id: "buttons", title: msg("My own buttons"), icon: "bell", device: "my-buttons", draw: buttons },
  {
    id: "home-assistant",
    title: msg("Home Assistant"),
    icon: "link",
    device: "homeassistant",
    optional: true,
    draw: homeAssistant,
    picture: entityPicture,
  },
];

const CONTROL_ICONS = {
  control_yes: "check",
  control_no: "close",
  control_undo: "undo",
  control_sleep: "moon",
  control_stop: "stop",
  control_skip: "next",
  control_teach: "teach",
  control_again: "again",
};

function deviceViews() {
  const others = Object.keys(state.devices).filter(
    (name) => !DEVICE_VIEWS.some((view) => view.device === name),
  );
  const otherView = (device) => {
    const title = device === "computer" ? msg("Computer") : capital(device.replace(/[-_]/g, " "));
    const draw = (view) => otherDevice(device, title, view);
    return {
      id: `device-${encodeURIComponent(device)}`,
      title,
      icon: device === "computer" ? device : "plug",
      device,
      draw,
    };
  };
  const [pretendHouse, game, own, realHome] = DEVICE_VIEWS;
  const replaced = realHome.device in state.devices && !(pretendHouse.device in state.devices);
  return [...(replaced ? [realHome, game, own] : DEVICE_VIEWS), ...others.map(otherView)];
}

export function allViews() {
  const devices = deviceViews();
  return [
    ...devices,
    { id: "teach", title: msg("view|Teach"), icon: "teach", draw: () => teaching(devices, allViews()) },
    { id: "words", title: msg("My words"), icon: "words", draw: myWords },
    { id: "settings", title: msg("Settings"), icon: "sliders", draw: settings },
  ];
}

export function pictureOf(action) {
  const view = deviceViews().find(({ device }) => device === action.device);
  const own = action.device in state.devices && view?.picture?.(action, state.devices[action.device]);
  return own || icon(view?.icon ?? CONTROL_ICONS[action.frame] ?? "words");
}

export function currentView() {
  const views = allViews();
  return views.find((view) => `#${view.id}` === location.hash) ?? views[0];
}
