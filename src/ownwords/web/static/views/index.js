// The views, in the order of the menu. One with a `device` is drawn from that device's state.

import { capital } from "../controls.js";
import { state } from "../state.js";
import { buttons } from "./buttons.js";
import { otherDevice } from "./device.js";
import { homeAssistant } from "./home-assistant.js";
import { house } from "./house.js";
import { patience } from "./patience.js";
import { settings } from "./settings.js";
import { teaching } from "./teaching.js";
import { myWords } from "./words.js";

const DEVICE_VIEWS = [
  { id: "house", title: "House", icon: "house", device: "house", draw: house },
  { id: "patience", title: "Patience", icon: "cards", device: "patience", draw: patience },
  { id: "buttons", title: "My own buttons", icon: "bell", device: "my-buttons", draw: buttons },
  {
    id: "home-assistant",
    title: "Home Assistant",
    icon: "link",
    device: "homeassistant",
    optional: true,
    draw: homeAssistant,
  },
];

function deviceViews() {
  const others = Object.keys(state.devices).filter(
    (name) => !DEVICE_VIEWS.some((view) => view.device === name),
  );
  const otherView = (device) => {
    const title = capital(device.replace(/[-_]/g, " "));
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
    { id: "teach", title: "Teach", icon: "teach", draw: () => teaching(devices) },
    { id: "words", title: "My words", icon: "words", draw: myWords },
    { id: "settings", title: "Settings", icon: "sliders", draw: settings },
  ];
}

export function currentView() {
  const views = allViews();
  return views.find((view) => `#${view.id}` === location.hash) ?? views[0];
}
