// Builds the page from plain descriptions. Strings only ever become text nodes or attribute values.
// Elements are updated in place, so focus, half-typed text and the scanning highlight survive a change.

const SVG = "http://www.w3.org/2000/svg";

/** Describe an element: h("button.primary", {onclick, key, class: [on && "lit"], style: {"--level": 1}}, "Text", ...). */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const name = [...classes, props.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: name || null }, children: flatten(children) };
}

/** Make the children of `parent` match the descriptions. */
export function render(parent, ...descriptions) {
  const unused = new Map();
  for (const node of parent.childNodes) {
    unused.set(node.identity, [...(unused.get(node.identity) ?? []), node]);
  }
  const nodes = flatten(descriptions).map((child) => {
    const identity = typeof child === "string" ? "#text" : `${child.tag}#${child.props.key ?? ""}`;
    const node = unused.get(identity)?.shift() ?? create(parent, child, identity);
    update(node, child);
    return node;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function flatten(children) {
  return children
    .flat(Number.POSITIVE_INFINITY)
    .filter((child) => child || child === 0)
    .map((child) => (child.tag ? child : String(child)));
}

function create(parent, child, identity) {
  let node;
  if (typeof child === "string") node = document.createTextNode(child);
  else if (child.tag === "svg" || parent.namespaceURI === SVG)
    node = document.createElementNS(SVG, child.tag);
  else node = document.createElement(child.tag);
  node.identity = identity;
  return node;
}

function update(node, child) {
  if (typeof child === "string") {
    if (node.data !== child) node.data = child;
    return;
  }
  const before = node.props ?? {};
  for (const name of new Set([...Object.keys(before), ...Object.keys(child.props)])) {
    if (name !== "key" && before[name] !== child.props[name]) assign(node, name, child.props[name]);
  }
  node.props = child.props;
  render(node, child.children);
}

function assign(node, name, value) {
  if (name.startsWith("on")) node[name] = value ?? null;
  else if (name === "style") {
    node.style.cssText = "";
    for (const [property, setting] of Object.entries(value ?? {})) node.style.setProperty(property, setting);
  } else if (value === null || value === undefined) node.removeAttribute(name);
  else if (name.startsWith("aria-") || typeof value !== "boolean") node.setAttribute(name, value);
  else node.toggleAttribute(name, value);
}
