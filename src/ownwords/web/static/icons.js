// Line drawings on a 24-unit grid.

import { h } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x, y, width, height) =>
  `M${x + 2} ${y}h${width - 4}q2 0 2 2v${height - 4}q0 2-2 2h${4 - width}q-2 0-2-2v${4 - height}q0-2 2-2z`;
const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21M8.5 21h7";

const PATHS = {
  microphone: MICROPHONE,
  muted: `${MICROPHONE}M3 3l18 18`,
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z",
  wait: `${ring(12, 12, 9)}M12 7v5l3 2`,
  warning: "M12 3.5 2.5 20h19zM12 10v4.5M12 17.3v.2",
  house: "M3 11.5 12 3.5l9 8M5.5 9.5V20.5h13V9.5M10 20.5v-6h4v6",
  cards: `${box(8, 3, 13, 17)}M8 6 3 7.5l3.5 13.5 4-1M14.5 8l2.5 3.5-2.5 3.5-2.5-3.5z`,
  bell: "M4.5 17.5h15L18 15v-4.5a6 6 0 0 0-12 0V15zM10 20.5h4M12 4.5V3",
  link: `${ring(12, 5.5, 2.5)}${ring(5, 18, 2.5)}${ring(19, 18, 2.5)}M12 8v5l-5 3.5M12 13l5 3.5`,
  teach: "M2 9.5 12 4.5l10 5-10 5zM6 12v4.5c3 3 9 3 12 0V12M22 9.5V15",
  words: "M5 4h14q2 0 2 2v9q0 2-2 2h-8l-5 4v-4H5q-2 0-2-2V6q0-2 2-2zM8 9.5v2M12 7.5v6M16 9v3",
  sliders: `M3 7h4M12 7h9M3 17h9M17 17h4${ring(9.5, 7, 2.5)}${ring(14.5, 17, 2.5)}`,
  plug: "M9 3v4M15 3v4M6 7h12v4a6 6 0 0 1-12 0zM12 17v4",
  undo: "M8.5 4.5 4 9l4.5 4.5M4 9h10.5a5.5 5.5 0 0 1 0 11H10",
  again: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13.5",
  check: "M4.5 12.5 10 18 19.5 6.5",
  close: "M6 6l12 12M18 6 6 18",
  stop: "M8 3h8l5 5v8l-5 5H8l-5-5V8zM8 12h8",
  upload: "M12 15V3.5M7 8l5-5 5 5M4 20h16",
  plus: "M12 5v14M5 12h14",
  next: "M4 12h16M14 6l6 6-6 6",
  back: "M20 12H4M10 6l-6 6 6 6",
  more: `${ring(5, 12, 1)}${ring(12, 12, 1)}${ring(19, 12, 1)}`,
  play: "M7 4.5v15l12.5-7.5z",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13.5h10L18 7M10 11v6M14 11v6",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  download: "M12 3.5V15M7 10.5l5 5 5-5M4 20h16",
  speaker: "M3.5 9.5v5H7l5 4.5V5L7 9.5zM15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12",
  light: "M9 17c0-3-3-3.5-3-8a6 6 0 0 1 12 0c0 4.5-3 5-3 8zM10 20.5h4",
  lamp: "M8.5 3.5h7l3 9h-13zM12 12.5v8M8 20.5h8",
  heater: "M6 4c-2 2.5 2 4.5 0 7M12 4c-2 2.5 2 4.5 0 7M18 4c-2 2.5 2 4.5 0 7M3 15h18v5H3zM9 15v5M15 15v5",
  cooker: `${box(4, 3, 16, 18)}M4 8.5h16M8 12h8v5.5H8zM8 5.8h.1M12 5.8h.1M16 5.8h.1`,
  microwave: `${box(2, 5, 20, 14)}M5.5 8.5h9v7h-9zM18.3 9h.1M18.3 12h.1M18.3 15h.1`,
  kettle: "M6 20.5h11L15.5 8h-8zM11.5 8V5.5M7 13 3 9.5M16 10h4v6h-3.5",
  cup: "M4.5 9.5h12V16a4.5 4.5 0 0 1-4.5 4.5H9A4.5 4.5 0 0 1 4.5 16zM16.5 11H18a2.5 2.5 0 0 1 0 5h-1.5M8.5 3.5v3M12.5 3.5v3",
  vacuum: `${ring(12, 12, 8.5)}${ring(12, 9, 2)}M6.5 15c3 2 8 2 11 0`,
  menu: "M4 6h16M4 12h16M4 18h16",
  television: `${box(2.5, 4.5, 19, 13)}M8 21h8`,
  radio: `${box(3, 8, 18, 12)}M6 8l11-4.5${ring(8.5, 14, 2.5)}M14.5 12.5h3M14.5 15.5h3`,
  computer: `${box(4, 5, 16, 11)}M2 19.5h20`,
  fan: `${ring(12, 12, 1)}M12 11C7 6 11 1 15 4c2 2-1 5-3 7M13 12.5c7-2 9 4 4.5 6-2.5.5-4-3-4.5-6M11 12.5C9.5 19.5 3 18.5 3.5 14c1-3 4.5-2.5 7.5-1.5`,
  washer: `${box(4, 3, 16, 18)}${ring(12, 13.5, 4)}M7.5 6.3h3`,
  lock: `${box(5, 10.5, 14, 10.5)}M8 10.5V7a4 4 0 0 1 8 0v3.5M12 14.5v2.5`,
  unlocked: `${box(5, 10.5, 14, 10.5)}M8 10.5V7a4 4 0 0 1 7.6-1.7M12 14.5v2.5`,
  garage: "M3 20.5V9l9-5.5L21 9v11.5M7 20.5v-9h10v9M7 14.5h10M7 17.5h10",
  sofa: "M5 11V8q0-2 2-2h10q2 0 2 2v3M2.5 11H6v3.5h12V11h3.5v7h-19zM5 18v2M19 18v2",
  pan: "M3 10h14v6q0 3-3 3H6q-3 0-3-3zM17 12h5M7 4v3M13 4v3",
  bed: `M2.5 5v14M2.5 16h19v3M21.5 16v-3q0-3-3-3H11v6${ring(6.7, 12, 1.8)}`,
  bath: "M2.5 12h19v2q0 5-5 5h-9q-5 0-5-5zM5.5 12V6a2.3 2.3 0 0 1 4.6 0M7 19v2M17 19v2",
  door: "M6 21V3h12v18M3 21h18M14.5 12h.1",
  desk: "M2.5 12h19M4 12v8.5M20 12v8.5M14 12v5h6M8 3.5h8V9H8zM12 9v3",
  car: "M3 17v-5l2.5-6h13l2.5 6v5zM3 12h18M6 17v2.5M18 17v2.5M7 14.5h.1M17 14.5h.1",
  tree: `${ring(12, 9, 6)}M12 21V10M12 14l2.5-2.5M8 21h8`,
  blind: "M3 4h18M5 4v11h14V4M5 7.7h14M5 11.3h14M12 15v5",
};

const POINTING = ["next", "back", "undo"];

export const hasIcon = (name) => Object.hasOwn(PATHS, name);

export function icon(name) {
  return h(
    "svg.icon",
    { class: POINTING.includes(name) && "pointing", viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
}
