// An on-screen keyboard, so that a switch can fill in any field.

import { button, group } from "../controls.js";
import { h } from "../dom.js";
import { state, update } from "../state.js";

const LAYOUTS = {
  abc: ["abcdefgh", "ijklmnop", "qrstuvwx", "yz'-.,?!"],
  ABC: ["ABCDEFGH", "IJKLMNOP", "QRSTUVWX", "YZ'-.,?!"],
  123: ["12345678", "90.:/-_%", "&=?#@+~*"],
};

let layout = "abc";

export const closeKeyboard = () => update({ typingIn: null });

export function keyboard() {
  const input = state.typingIn;
  const set = (value) => {
    input.value = value;
    input.dispatchEvent(new Event("input"));
    update();
  };
  const key = (character) => button(character, () => set(input.value + character));
  const layoutKey = (name) =>
    button(name, () => {
      layout = name;
      update();
    });
  const typed = input.type === "password" ? "•".repeat(input.value.length) : input.value;
  return [
    h("h2", { id: "keyboard-title" }, input.labels[0].querySelector(".label").textContent),
    h("p.typed", { role: "status" }, typed),
    h(
      "div.keys",
      { "data-scan-start": true },
      LAYOUTS[layout].map((row) => group("div.row", {}, [...row].map(key))),
      group(
        "div.row",
        { key: "commands" },
        button("Space", () => set(`${input.value} `)),
        button("Delete", () => set([...input.value].slice(0, -1).join(""))),
        button("Done", closeKeyboard, { class: "primary" }),
        Object.keys(LAYOUTS)
          .filter((name) => name !== layout)
          .map(layoutKey),
      ),
    ),
  ];
}
