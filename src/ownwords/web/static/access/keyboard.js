// An on-screen keyboard, so that a switch can fill in any field.

import { button, group } from "../controls.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { state, update } from "../state.js";

const LETTERS = msg("keyboard|abcdefghijklmnopqrstuvwxyz'-.,?!");
const LATIN = "abcdefghijklmnopqrstuvwxyz'-.,?!";
const SIGNS = "1234567890.:/-_%&=?#@+~*";
const ROW = /.{1,8}/gu;

let layout = 0;

export const closeKeyboard = () => update({ typingIn: null });

/** Addresses need Latin letters in any language. */
function layouts() {
  const own = String(LETTERS);
  const alphabets = own.includes("abc") ? [own] : [own, LATIN];
  const capitals = (keys) => keys.replace(/[^ß]/gu, (key) => key.toUpperCase());
  return [...new Set([...alphabets.flatMap((keys) => [keys, capitals(keys)]), SIGNS])];
}

export function keyboard() {
  const input = state.typingIn;
  const set = (value) => {
    input.value = value;
    input.dispatchEvent(new Event("input"));
    update();
  };
  const key = (character) => button(character, () => set(input.value + character));
  const all = layouts();
  const keys = all[layout] ?? all[0];
  const layoutKey = (other, index) =>
    other !== keys &&
    button(other.slice(0, 3), () => {
      layout = index;
      update();
    });
  const typed = input.type === "password" ? "•".repeat(input.value.length) : input.value;
  return [
    h("h2", { id: "keyboard-title" }, input.labels[0].querySelector(".label").textContent),
    h("div.typed", {}, h("p", { role: "status", dir: "auto" }, typed)),
    h(
      "div.keys",
      { "data-scan-start": true },
      keys.match(ROW).map((row) => group("div.row", {}, [...row].map(key))),
      group(
        "div.row",
        { key: "commands" },
        button(msg("key|Space"), () => set(`${input.value} `)),
        button(msg("key|Delete"), () => set([...input.value].slice(0, -1).join(""))),
        button(msg("Done"), closeKeyboard, { class: "primary" }),
        all.map(layoutKey),
      ),
    ),
  ];
}
