// Starts the page, and redraws it whenever the state changes.

import { closeKeyboard, keyboard } from "./access/keyboard.js";
import { holdPresses, watchPresses } from "./access/presses.js";
import { refresh, scanFrom } from "./access/scanning.js";
import { connect, refreshReports, request } from "./connection.js";
import { button, closeDialog, group } from "./controls.js";
import { h, render } from "./dom.js";
import { handle } from "./events.js";
import { icon } from "./icons.js";
import { watchMicrophone } from "./microphone.js";
import { preferences, state, update, watch } from "./state.js";
import { allViews, currentView } from "./views/index.js";
import { typedCommand, voicePanel } from "./views/voice.js";
import { switchPressed, welcome } from "./views/welcome.js";

const app = document.getElementById("app");
const drawn = { view: null, question: null };
/** On a phone the voice panel covers the foot of the page, and what has the focus must stay clear of it. */
const panelWatcher = new ResizeObserver(([{ target }]) =>
  document.documentElement.style.setProperty("--panel-height", `${target.offsetHeight}px`),
);
let scheduled = false;
let beforeQuestion = document.body;

function navigation(current) {
  const link = (view) =>
    h(
      "a",
      {
        key: view.id,
        href: `#${view.id}`,
        onclick: () => update({ menuOpen: false }),
        "aria-current": view.id === current.id ? "page" : null,
      },
      icon(view.icon),
      h("span", {}, view.title),
    );
  const logo = h("p.brand", {}, h("img", { src: "/static/icon.svg", alt: "" }), "ownwords");
  const { menuOpen } = state;
  const unfold = () => update({ menuOpen: !menuOpen });
  const menu = button("Menu", unfold, { icon: "menu", class: "menu", "aria-expanded": menuOpen });
  return group("nav", { "aria-label": "Views" }, logo, menu, allViews().map(link));
}

function page(view) {
  const known = !view.device || view.optional || view.device in state.devices;
  const content = known ? view.draw(state.devices[view.device]) : h("h1", { tabindex: -1 }, view.title);
  return h(
    "div.shell",
    {},
    navigation(view),
    group("main", { key: view.id }, content),
    h("div.side", {}, voicePanel(view), typedCommand()),
  );
}

function drawDialog(id, content) {
  const dialog = document.getElementById(id);
  if (content) render(dialog, content);
  if (content && !dialog.open) {
    dialog.showModal();
    scanFrom(dialog);
  } else if (!content) {
    dialog.close();
    render(dialog);
  }
}

function draw() {
  scheduled = false;
  const view = preferences.welcomed ? currentView() : null;
  const focused = document.activeElement;
  document.title = view ? `${view.title} · ownwords` : "ownwords";
  document.documentElement.dataset.theme = preferences.theme;
  document.documentElement.style.fontSize = `${preferences.textSize}%`;
  render(app, view ? page(view) : welcome());
  const panel = app.querySelector(".voice");
  if (panel) panelWatcher.observe(panel);
  const { dialog } = state;
  drawDialog("dialog", dialog && [h("h2", { id: "dialog-title" }, dialog.title), dialog.body()]);
  drawDialog("keyboard", state.typingIn && keyboard());
  guideAttention(view, focused);
  refresh();
}

/** Take focus and scanning to a new view or question, and never leave focus on what has gone. */
function guideAttention(view, focused) {
  const question = document.querySelector(".question");
  if (view && view.id !== drawn.view) {
    request({ type: "focus", device: view.device in state.devices ? view.device : null });
    scrollTo(0, 0);
    if (drawn.view) document.querySelector("h1").focus({ preventScroll: true });
    scanFrom(document.querySelector("main"));
  } else if (question && state.question.id !== drawn.question) {
    if (!drawn.question) beforeQuestion = focused;
    if (!focused.matches("input")) question.focus();
    holdPresses();
    scanFrom(question, { unasked: true });
  } else if (!focused.isConnected && document.activeElement === document.body) {
    const back = drawn.question && beforeQuestion.isConnected && beforeQuestion !== document.body;
    (back ? beforeQuestion : document.querySelector("h1")).focus({ preventScroll: true });
  }
  Object.assign(drawn, { view: view?.id, question: state.question?.id });
}

watch(() => {
  if (!scheduled) queueMicrotask(draw);
  scheduled = true;
});
document.getElementById("dialog").oncancel = closeDialog;
document.getElementById("keyboard").oncancel = closeKeyboard;
addEventListener("hashchange", () => {
  update({ dialog: null, typingIn: null, menuOpen: false, heard: null, reply: null, missed: null });
  refreshReports();
});
watchPresses(switchPressed);
watchMicrophone();
connect(handle);
update();
