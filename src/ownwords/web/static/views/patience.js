// Klondike by select-then-place. Whole piles are the targets: where cards are to go settles how many move,
// so nobody has to hit the thin edge of a covered card.

import { act } from "../actions.js";
import { announce, reply } from "../announce.js";
import { button, group, heading } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { msg, plural, sentences } from "../language.js";
import { update } from "../state.js";
import { card, cardBack, RANKS } from "./cards.js";

/** {pile, game}: it lapses as soon as the game changes, by voice or in another window. */
let selection = null;

const selectedIn = (game) => (selection?.game === game ? selection.pile : null);
const movesFrom = (game, pile) => game.moves.filter((move) => move.from === pile);

function nameOf(pile) {
  const [kind, number] = pile.split("-");
  if (kind === "waste") return msg("Drawn cards");
  return kind === "column" ? msg("Column {number}", { number }) : msg("Foundation {number}", { number });
}

function press(game, pile, cards) {
  const from = selectedIn(game);
  const move = movesFrom(game, from).find((each) => each.to === pile);
  selection = null;
  if (move) act(move);
  else if (pile === from) announce(msg("Put back."));
  else if (movesFrom(game, pile).length) {
    selection = { pile, game };
    const places = movesFrom(game, pile).map((each) => nameOf(each.to));
    announce(msg("Picked up. Choose where it goes: {places:or}.", { places }));
  } else if (from) reply(msg("Those cards cannot go there."));
  else
    reply(
      cards.length
        ? msg("The {card} cannot move now.", { card: cards.at(-1).name })
        : msg("First choose a pile to move from."),
    );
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
  const contents = [
    hidden && msg("{count} face down", { count: hidden }),
    ...shown.map((each) => each.name),
  ].filter(Boolean);
  const label = msg("{pile}: {cards}", {
    pile: nameOf(name),
    cards: contents.length ? contents : msg("empty"),
  });
  return h(
    "button.pile",
    {
      key: name,
      type: "button",
      class: [name.split("-")[0], target && "target"],
      "data-pile": name,
      "data-scan-skip": !useful,
      "aria-pressed": selected,
      onclick: () => press(game, name, cards),
    },
    h("span.unseen", {}, target ? msg("Place on {pile}", { pile: label }) : label),
    name.startsWith("column") && h("span.number", { key: "number", "aria-hidden": true }, name.split("-")[1]),
    h(
      "span.fan",
      { key: "fan", "aria-hidden": true },
      Array.from({ length: hidden }, cardBack),
      shown.map((each, index) => card(each, selected && index >= firstLifted)),
      !contents.length && h("span.card.space", { key: "space" }, empty),
      target && h("span.here", { key: "here" }, msg("Here")),
    ),
  );
}

function stock(game) {
  const label = game.stock
    ? msg("Deal a card: {count} left", { count: game.stock })
    : game.deal
      ? msg("Turn the pack over")
      : msg("No cards to deal");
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
    h("h2", {}, msg("You won!")),
    h(
      "p",
      {},
      plural(
        "All 52 cards are home, in {count} move.",
        "All 52 cards are home, in {count} moves.",
        game.move_count,
      ),
    ),
    button(msg("Play again"), () => act(game.new_game), { icon: "again" }),
  );
}

function advice(game) {
  if (game.won) return msg("Well played.");
  return selectedIn(game) ? msg("Now choose its place.") : msg("Choose a pile to move.");
}

/** The card that would move, and the one that it would lie on. */
export function movePicture({ slots }, game) {
  const cards = [game.waste, ...game.foundations, ...game.columns.map((column) => column.cards)].flat();
  const find = (end) =>
    cards.find(({ suit, value }) => suit === slots[`${end}_suit`] && String(value) === slots[`${end}_value`]);
  return find("from") && [find("from"), find("to")].map((each) => each && card(each));
}

export function patience(game) {
  const top = (name, cards, empty) => pile(game, name, cards, { shown: cards.slice(-1), empty });
  const column = ({ hidden, cards }, index) =>
    pile(game, `column-${index + 1}`, cards, { hidden, empty: RANKS[13] });
  return h(
    "div.patience",
    {},
    heading(
      msg("Patience"),
      sentences(plural("{count} move.", "{count} moves.", game.move_count), advice(game)),
      game.finish
        ? button(msg("Finish"), () => act(game.finish), { icon: "check", class: "primary", key: "finish" })
        : button(msg("Hint"), () => act(game.hint), { icon: "light", disabled: !game.hint }),
      button(msg("New game"), () => act(game.new_game), { icon: "again" }),
    ),
    group(
      "div.felt",
      { role: "group", "aria-label": msg("Card table"), "data-scan-start": true },
      h(
        "div.upper",
        { key: "upper" },
        stock(game),
        top("waste", game.waste, ""),
        game.foundations.map((cards, index) => top(`foundation-${index + 1}`, cards, RANKS[1])),
      ),
      game.won ? victory(game) : h("div.columns", { key: "columns" }, game.columns.map(column)),
    ),
  );
}
