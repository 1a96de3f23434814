// What scanning can reach, as a tree. An item is {elements}; a group also has {items}.

const TARGETS = "button, a[href], input";
const PASSED_OVER = '[aria-disabled="true"], [data-scan-skip]';
/** A longer run of controls is split. The menu is split sooner, because every view is behind it. */
const LONGEST_RUN = 9;
const LONGEST_IN_MENU = 4;

export const isMenu = (item) => Boolean(item.elements[0].closest("nav"));
export const same = (a, b) => a.elements[0] === b.elements[0] && !a.items === !b.items && a.run === b.run;
export const itemsOf = (root) => inRuns(itemsIn(root));

function itemsIn(container) {
  return [...container.children].flatMap((element) => {
    if (element.matches(TARGETS)) {
      return element.matches(PASSED_OVER) || !element.getClientRects().length
        ? []
        : [{ elements: [element] }];
    }
    const items = itemsIn(element);
    if (!element.hasAttribute("data-scan") || items.length <= 1) return items;
    return [
      { elements: [element], items: inRuns(items, element.matches("nav") ? LONGEST_IN_MENU : LONGEST_RUN) },
    ];
  });
}

/** Each run is one shorter than the last, as it takes one step more to reach: about √(2n) steps at most. */
function inRuns(items, longest = LONGEST_RUN) {
  if (items.length <= longest) return items;
  const runs = [];
  let size = Math.ceil((Math.sqrt(8 * items.length + 1) - 1) / 2);
  for (let start = 0; start < items.length; start += size--) runs.push(items.slice(start, start + size));
  return runs.map((run) =>
    run.length > 1 ? { elements: run.flatMap((item) => item.elements), items: run, run: true } : run[0],
  );
}
