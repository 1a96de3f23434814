// Klondike by select-then-place. Whole piles are the targets: where cards are to go settles how many move,
// so nobody has to hit the thin edge of a covered card.

import { announce, reply } from "../announce.js";
import { act, button, capital, counted, group, heading } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { update } from "../state.js";
import { card, cardBack } from "./cards.js";

/** {pile, game}: it lapses as soon as the game changes, by voice or in another window. */
let selection = null;

const selectedIn = (game) => (selection?.game === game ? selection.pile : null);
const movesFrom = (game, pile) => game.moves.filter((move) => move.from === pile);

function press(game, pile, cards) {
  const from = selectedIn(game);
  const move = movesFrom(game, from).find((each) => each.to === pile);
  selection = null;
  if (move) act(move);
  else if (pile === from) announce("Put back.");
  else if (movesFrom(game, pile).length) {
    selection = { pile, game };
    const places = movesFrom(game, pile).map((each) => each.to.replace("-", " "));
    announce(`Picked up. Choose where it goes: ${places.join(", ")}.`);
  } else if (from) reply("Those cards cannot go there.");
  else
    reply(cards.length ? `The ${cards.at(-1).name} cannot move now.` : "First choose a pile to move from.");
  update();
}

function pile(game, name, cards, { hidden = 0, shown = cards, empty = "" }) {
  const from = selectedIn(game);
  const selected = name === from;
  const target = movesFrom(game, from).some((move) => move.to === name);
  const useful = from ? selected || target : movesFrom(game, name).length > 0;
  const firstLifted = selected
    ? shown.findIndex(({ id }) => movesFrom(game, name).some((move) => move.card === id))
    : -1;
  const contents = [hidden && `${hidden} face down`, ...shown.map((each) => each.name)].filter(Boolean);
  return h(
    "button.pile",
    {
      key: name,
      type: "button",
      class: [name.split("-")[0], target && "target"].filter(Boolean).join(" "),
      "data-pile": name,
      "data-scan-skip": !useful,
      "aria-pressed": selected,
      onclick: () => press(game, name, cards),
    },
    h(
      "span.unseen",
      {},
      target && "Place on ",
      `${capital(name.replace("-", " "))}: ${contents.join(", ") || "empty"}`,
    ),
    name.startsWith("column") && h("span.number", { key: "number", "aria-hidden": true }, name.split("-")[1]),
    h(
      "span.fan",
      { key: "fan", "aria-hidden": true },
      Array.from({ length: hidden }, cardBack),
      shown.map((each, index) => card(each, selected && index >= firstLifted)),
      !contents.length && h("span.card.space", { key: "space" }, empty),
    ),
  );
}

function stock(game) {
  const label = game.stock
    ? `Deal a card: ${game.stock} left`
    : game.deal
      ? "Turn the pack over"
      : "No cards to deal";
  return h(
    "button.pile.stock",
    {
      type: "button",
      "data-pile": "stock",
      "data-scan-skip": Boolean(selectedIn(game)),
      "aria-disabled": !game.deal,
      onclick: () => game.deal && act(game.deal),
    },
    h("span.unseen", {}, label),
    h(
      "span.fan",
      { key: "fan", "aria-hidden": true },
      game.stock
        ? h("span.card.back", {}, h("span.count", {}, game.stock))
        : h("span.card.space", {}, game.deal && icon("again")),
    ),
  );
}

function victory(game) {
  return h(
    "div.victory",
    { key: "victory" },
    h("h2", {}, "You won!"),
    h("p", {}, `All 52 cards are home, in ${counted(game.move_count, "move")}.`),
    button("Play again", () => act(game.new_game), { icon: "again" }),
  );
}

function advice(game) {
  if (game.won) return "Well played.";
  return selectedIn(game) ? "Now choose its place." : "Choose a pile to move.";
}

export function patience(game) {
  const top = (name, cards, empty) => pile(game, name, cards, { shown: cards.slice(-1), empty });
  const column = ({ hidden, cards }, index) =>
    pile(game, `column-${index + 1}`, cards, { hidden, empty: "K" });
  return [
    heading(
      "Patience",
      `${counted(game.move_count, "move")}. ${advice(game)}`,
      game.finish &&
        button("Finish", () => act(game.finish), { icon: "check", class: "primary", key: "finish" }),
      button("Hint", () => act(game.hint), { icon: "light", disabled: !game.hint }),
      button("New game", () => act(game.new_game), { icon: "again" }),
    ),
    group(
      "div.felt",
      { role: "group", "aria-label": "Card table", "data-scan-start": true },
      h(
        "div.upper",
        { key: "upper" },
        stock(game),
        top("waste", game.waste, ""),
        game.foundations.map((cards, index) => top(`foundation-${index + 1}`, cards, "A")),
      ),
      game.won ? victory(game) : h("div.columns", { key: "columns" }, game.columns.map(column)),
    ),
  ];
}
