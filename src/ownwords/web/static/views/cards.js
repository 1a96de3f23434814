// Playing cards, drawn large and plain so that they can be read from a bed or a chair.

import { h } from "../dom.js";
import { msg } from "../language.js";

export const RANKS = { 1: msg("ace|A"), 11: msg("jack|J"), 12: msg("queen|Q"), 13: msg("king|K") };
const SUITS = {
  h: "M12 22C5 16 1.5 12.5 1.5 8A5.4 5.4 0 0 1 12 6.3 5.4 5.4 0 0 1 22.5 8c0 4.5-3.5 8-10.5 14z",
  d: "M12 1c2.5 4 5.5 7.7 9 11-3.5 3.3-6.5 7-9 11-2.5-4-5.5-7.7-9-11 3.5-3.3 6.5-7 9-11z",
  s: "M12 1c6.5 6 10 8.8 10 12.7a4.8 4.8 0 0 1-8.8 2.6c.2 2.7 1 4.7 2.8 6.7H8c1.8-2 2.6-4 2.8-6.7A4.8 4.8 0 0 1 2 13.7C2 9.8 5.5 7 12 1z",
  c: "M8.3 9.5a4.9 4.9 0 1 1 7.4 0 4.9 4.9 0 1 1-2.5 7c.2 2.6 1 4.5 2.8 6.5H8c1.8-2 2.6-3.9 2.8-6.5a4.9 4.9 0 1 1-2.5-7z",
};
const HATS = {
  11: "M3 11c0-5 4-7 9-7 3 0 5 1 6.5 2.5L23 1c0 4-1 6-2.3 8l.3 2z",
  12: "M4 11 1.5 4l5 3.5L8 2l4 5 4-5 1.5 5.5 5-3.5L20 11z",
  13: "M3 11V3.5l4.5 3.5L11 4V3H9.5V1.5H11V0h2v1.5h1.5V3H13v1l3.5 3L21 3.5V11z",
};

const suit = (name, place) => h(`svg.${place}`, { viewBox: "0 0 24 24" }, h("path", { d: SUITS[name] }));

export function card({ id, suit: name, value, red }, lifted = false) {
  const court = value in HATS;
  return h(
    "span.card",
    { key: id, class: [red && "red", lifted && "lifted"], "data-card": id },
    h("span.corner", {}, h("span", {}, RANKS[value] ?? value), suit(name, "pip")),
    h(
      "span.face",
      { class: court && "court" },
      court && h("svg.hat", { viewBox: "0 0 24 12" }, h("path", { d: HATS[value] })),
      suit(name, "emblem"),
    ),
  );
}

export const cardBack = () => h("span.card.back");
