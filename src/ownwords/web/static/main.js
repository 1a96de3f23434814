// Starts the page, and redraws it whenever the state changes.

import { closeKeyboard, keyboard } from "./access/keyboard.js";
import { watchPresses } from "./access/presses.js";
import { refresh, scanFrom } from "./access/scanning.js";
import { guideAttention } from "./attention.js";
import { watchScreen } from "./awake.js";
import { connect } from "./connection.js";
import { brand, button, group } from "./controls.js";
import { closeDialog } from "./dialogs.js";
import { h, render } from "./dom.js";
import { handle } from "./events.js";
import { icon } from "./icons.js";
import { language, loadLanguage, msg } from "./language.js";
import { watchMicrophone } from "./microphone.js";
import { refreshReports } from "./reports.js";
import { preferences, state, update, watch } from "./state.js";
import { allViews, currentView } from "./views/index.js";
import { question } from "./views/question.js";
import { typedCommand, voicePanel } from "./views/voice.js";
import { welcome } from "./views/welcome.js";

const root = document.documentElement;
const app = document.getElementById("app");
/** On a phone the voice panel covers the foot of the page, and what has the focus must stay clear of it. */
const panelWatcher = new ResizeObserver(([{ target }]) =>
  root.style.setProperty("--panel-height", `${target.offsetHeight}px`),
);
let scheduled = false;

function navigation(current) {
  const link = (view) =>
    h(
      "a",
      {
        key: view.id,
        href: `#${view.id}`,
        onclick: () => update({ menuOpen: false }),
        "aria-current": view.id === current.id ? "page" : null,
        "data-scan-skip": view.id === current.id,
      },
      icon(view.icon),
      h("span", {}, view.title),
    );
  const { menuOpen } = state;
  const unfold = () => update({ menuOpen: !menuOpen });
  const menu = button(msg("Menu"), unfold, { icon: "menu", class: "menu", "aria-expanded": menuOpen });
  return group("nav", { "aria-label": msg("Views") }, brand(), menu, allViews().map(link));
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

/** `contents` has each dialog's id, from the lowest to the one that lies over all the others. */
function drawDialogs(contents) {
  let buried = false;
  for (const [id, content] of Object.entries(contents)) {
    const dialog = document.getElementById(id);
    if (!content || buried) dialog.close();
    render(dialog, content);
    if (!content || dialog.open) continue;
    dialog.showModal();
    if (!buried) scanFrom(dialog);
    buried = true;
  }
}

function draw() {
  scheduled = false;
  const view = preferences.welcomed ? currentView() : null;
  const focused = document.activeElement;
  document.title = view ? `${view.title} · ownwords` : "ownwords";
  Object.assign(root, { lang: language.tag, dir: language.direction });
  Object.assign(root.dataset, { theme: preferences.theme, enlarged: preferences.textSize > 100 });
  root.style.fontSize = `${preferences.textSize}%`;
  document.getElementById("announcements").setAttribute("aria-label", msg("What has happened"));
  render(app, view ? page(view) : welcome());
  const panel = app.querySelector(".voice");
  if (panel) panelWatcher.observe(panel);
  const { dialog } = state;
  drawDialogs({
    dialog: dialog && [h("h2", { id: "dialog-title" }, dialog.title), dialog.body()],
    keyboard: state.typingIn && keyboard(),
    interruption: state.question?.interrupts && question(state.question),
  });
  guideAttention(view, focused);
  refresh();
}

watchPresses(); // a switch may be pressed while the language is on its way
await loadLanguage();
watch(() => {
  if (!scheduled) queueMicrotask(draw);
  scheduled = true;
});
document.getElementById("dialog").oncancel = closeDialog;
document.getElementById("keyboard").oncancel = closeKeyboard;
document.getElementById("interruption").oncancel = () =>
  update({ question: { ...state.question, interrupts: false } });
addEventListener("hashchange", () => {
  update({ dialog: null, typingIn: null, menuOpen: false, heard: null, reply: null, missed: null });
  refreshReports();
});
watchMicrophone();
watchScreen();
connect(handle);
update();
