// The few kinds of control that every view is made of. All are pressed once: none is dragged or held.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { msg } from "./language.js";
import { update } from "./state.js";

/** `about` is added for screen readers, where the label alone would not say what the button acts on. */
export function button(label, onclick, { icon: name, picture: drawing, about, disabled, ...props } = {}) {
  // Not the disabled attribute, which would throw the keyboard's focus back to the top of the page.
  const ability = disabled ? { "aria-disabled": true, type: "button" } : { onclick };
  return h(
    "button.button",
    { type: "button", ...props, ...ability },
    drawing && picture(drawing),
    name && icon(name),
    label && h("span", {}, label),
    about && h("span.unseen", {}, ` ${about}`),
  );
}

/** It stands beside words that say the same. */
export const picture = (drawing) => h("span.picture", { "aria-hidden": true }, drawing);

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

export const warning = (text, props) => text && h("p.message.error", props, icon("warning"), text);

/** A form's error, which a screen reader reads out when it appears. */
export const problem = (text) => h("div", { role: "alert" }, warning(text));

/** Short facts on one line, leaving out the empty ones. */
export const facts = (...all) => h("p.quiet", {}, all.filter(Boolean).join(" · "));

/** A row of a list: what it is, a line about it, and its controls. */
export function listItem({ key, badge, title, about }, ...controls) {
  return group(
    "li",
    { key },
    badge,
    h("div.about", {}, h("h3", { dir: "auto" }, title), about),
    h("div.row", {}, controls),
  );
}

/** What a view shows while it has nothing to list. */
export function emptyPanel(symbol, title, advice, ...controls) {
  return h("div.panel.empty", {}, icon(symbol), h("h2", {}, title), h("p.quiet", {}, advice), controls);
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
