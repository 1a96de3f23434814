// The few kinds of control that every view is made of. All are pressed once: none is dragged or held.

import { command } from "./connection.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { msg } from "./language.js";
import { state, update } from "./state.js";

/** `about` is added for screen readers, where the label alone would not say what the button acts on. */
export function button(label, onclick, { icon: name, picture, about, disabled, ...props } = {}) {
  // Not the disabled attribute, which would throw the keyboard's focus back to the top of the page.
  const ability = disabled ? { "aria-disabled": true, type: "button" } : { onclick };
  return h(
    "button.button",
    { type: "button", ...props, ...ability },
    picture && h("span.picture", { "aria-hidden": true }, picture),
    name && icon(name),
    label && h("span", {}, label),
    about && h("span.unseen", {}, ` ${about}`),
  );
}

/** Controls that switch scanning offers together before offering each. */
export function group(selector, props, ...children) {
  return h(selector, { ...props, "data-scan": true }, ...children);
}

export const brand = () => h("p.brand", {}, h("img", { src: "/static/icon.svg", alt: "" }), "ownwords");

export function section(title, ...children) {
  return group("section.panel", { key: title }, h("h2", {}, title), ...children);
}

export function heading(title, intro, ...tools) {
  return h(
    "header.heading",
    {},
    h("div", {}, h("h1", { tabindex: -1 }, title), intro && h("p.quiet", {}, intro)),
    group("div.row", {}, ...tools),
  );
}

/** One of several `options`, each [value, label]. */
export function choice(title, help, options, current, choose) {
  const option = ([value, label]) =>
    button(label, () => choose(value), {
      "aria-pressed": value === current,
      icon: value === current && "check",
    });
  return group(
    "fieldset.choice",
    { key: title },
    h("legend", {}, title),
    help && h("p.quiet", {}, help),
    h("div.row", {}, options.map(option)),
  );
}

export const YES_OR_NO = [
  [true, msg("Yes")],
  [false, msg("No")],
];

export function field(label, name, { help, ...props } = {}) {
  const input = h("input", {
    name,
    type: "text",
    autocomplete: "off",
    maxlength: 500,
    spellcheck: "false",
    dir: "auto",
    ...props,
  });
  return h(
    "label.field",
    { key: name },
    h("span.label", {}, label),
    help && h("span.quiet", {}, help),
    input,
  );
}

/** `submit` is given the fields' values by name, and the form. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h(selector, { onsubmit, novalidate: true }, ...children);
}

export const problem = (text) =>
  h("div", { role: "alert" }, text && h("p.message.error", {}, icon("warning"), text));

export function openDialog(title, body) {
  update({ dialog: { title, body } });
}

export function closeDialog() {
  update({ dialog: null });
}

export const dismiss = () => button(msg("Close"), closeDialog, { icon: "close", class: "dismiss" });

/** Ask before something that cannot be taken back. Scanning and the keyboard start on the safe answer. */
export function confirmFirst(title, consequence, verb, proceed) {
  const confirmed = () => {
    closeDialog();
    proceed();
  };
  openDialog(title, () => [
    h("p", {}, consequence),
    h("div.row", {}, button(msg("Keep it"), closeDialog), button(verb, confirmed, { class: "danger" })),
  ]);
}

/** Carry out a device's action by hand, or teach it if the user is picking one to teach. */
export async function act({ device, frame, slots, label }) {
  if (state.picking) return teach({ device, frame, slots });
  closeDialog();
  if (!(await command("act", { device, frame, slots })) || !state.recording) return;
  state.recording.pressed({ device, frame, slots }, label ?? [frame, ...Object.values(slots)].join(" "));
  update();
}

export function teach({ device, frame, slots }) {
  update({ picking: false, dialog: null });
  command("teach", { device, frame, slots });
}

export const isSameAction = (a, b) =>
  a.frame === b.frame &&
  Object.keys({ ...a.slots, ...b.slots }).every((slot) => a.slots[slot] === b.slots[slot]);

export function actionButton(action, props = {}) {
  return button(action.label, () => act(action), props);
}

/** A long list, a page at a time. `place` is the caller's object, in which the page's number is kept. */
export function paged(items, size, place, show) {
  const pages = Math.ceil(items.length / size);
  const page = Math.max(0, Math.min(place.page ?? 0, pages - 1));
  const turn = (by) => () => {
    place.page = page + by;
    update();
  };
  return [
    show(items.slice(page * size, (page + 1) * size)),
    pages > 1 &&
      group(
        "div.row.pager",
        { key: "pager" },
        button(msg("Previous"), turn(-1), { icon: "back", disabled: page === 0 }),
        button(msg("Next"), turn(1), { icon: "next", disabled: page === pages - 1 }),
        h("span.quiet", { role: "status" }, msg("Page {page} of {pages}", { page: page + 1, pages })),
      ),
  ];
}
