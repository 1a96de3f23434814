// Takes focus and scanning to a new view or question, and never leaves focus on what has gone.

import { holdPresses } from "./access/repeats.js";
import { scanAside, scanFrom } from "./access/scanning.js";
import { request } from "./connection.js";
import { state } from "./state.js";

const drawn = { view: null, question: null, menuOpen: false };
let beforeQuestion = document.body;

/** Call it after each drawing, with what had the focus before. */
export function guideAttention(view, focused) {
  const question = document.querySelector(".question");
  if (view && view.id !== drawn.view) {
    request({ type: "focus", device: view.device in state.devices ? view.device : null });
    scrollTo(0, 0);
    if (drawn.view) document.querySelector("h1").focus({ preventScroll: true });
    scanFrom(document.querySelector("main"));
  } else if (question && question !== drawn.question) {
    if (!drawn.question) beforeQuestion = focused;
    if (!focused.matches("input") || question.closest("dialog")) question.focus({ preventScroll: true });
    question.scrollIntoView({ block: "nearest" });
    holdPresses();
    scanAside(question);
  } else if (state.menuOpen && !drawn.menuOpen) scanFrom(document.querySelector("nav"));
  else if (!focused.isConnected && document.activeElement === document.body) {
    const back = drawn.question && beforeQuestion.isConnected && beforeQuestion !== document.body;
    (back ? beforeQuestion : document.querySelector("h1")).focus({ preventScroll: true });
  }
  Object.assign(drawn, { view: view?.id, question, menuOpen: state.menuOpen });
}
