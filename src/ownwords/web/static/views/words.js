// My words: what has been learnt, how well, and every recording behind it.

import { reply } from "../announce.js";
import { command, refreshReports, report } from "../connection.js";
import {
  button,
  capital,
  confirmFirst,
  counted,
  group,
  heading,
  paged,
  section,
  teach,
} from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { play } from "../sound.js";
import { state } from "../state.js";

const PAGE_SIZE = 6;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const places = {};

/** A section that is left out while it has nothing to list. `row` gives [title, detail, ...controls]. */
function listing(title, intro, items, row) {
  places[title] ??= {};
  const item = (each) => {
    const [name, detail, ...controls] = row(each);
    return group(
      "li",
      { key: each.id },
      h("div.about", {}, h("h3", { dir: "auto" }, name), h("p.quiet", {}, detail)),
      h("div.row", {}, controls),
    );
  };
  return (
    items.length > 0 &&
    section(
      title,
      intro && h("p.quiet", {}, intro),
      paged(items, PAGE_SIZE, places[title], (shown) => h("ul.list", {}, shown.map(item))),
    )
  );
}

const verdict = (reliability) =>
  reliability === null ? "too few to judge" : `${Math.round(100 * reliability)}% recognised`;

function commandRow({ label, demonstrations, reliability, needs_more, action }) {
  const facts = [counted(demonstrations, "recording"), verdict(reliability), needs_more && "more would help"];
  return [
    label,
    facts.filter(Boolean).join(" · "),
    action && button("Teach more", () => teach(action), { about: label }),
    reliability !== null && h("progress", { value: reliability, "aria-label": `Reliability of ${label}` }),
  ];
}

function wordRow({ label, count, reliability, takes }) {
  const take = (part, index) =>
    button(String(index + 1), () => play(part), { icon: "play", about: `Play ${label}` });
  return [capital(label), `Found ${counted(count, "time")} · ${verdict(reliability)}`, takes.map(take)];
}

function phrasingRow({ label, slots, count }) {
  return [
    slots.length ? slots.join(" → ").replaceAll("_", " ") : "One word or phrase",
    `${label} · ${counted(count, "time")}`,
  ];
}

function confusionRow({ first, second, count }) {
  return [`${first} / ${second}`, `Mixed up ${counted(count, "time")}`];
}

async function remove(type, details, done) {
  if (await command(type, details)) reply(done, "done");
  refreshReports();
}

function writtenRow({ text, meaning, confirmed }) {
  const ask = () =>
    confirmFirst(`Forget “${text}”?`, "You can teach it again later.", "Forget it", () =>
      remove("unlearn_word", { text }, `Forgot “${text}”.`),
    );
  const facts = confirmed ? meaning : `${meaning} · asks first, until you confirm it`;
  return [`“${text}”`, facts, button("Forget", ask, { icon: "bin", about: text })];
}

function recordingRow({ id, label, created, seconds, doubtful, unused }) {
  const ask = () =>
    confirmFirst(
      "Delete this recording?",
      `Your recording for “${label}” will be gone for good.`,
      "Delete it",
      () => remove("unlearn", { id }, "Deleted the recording."),
    );
  const facts = [
    WHEN.format(new Date(created)),
    `${seconds.toFixed(1)} s`,
    doubtful && "sounds like something else: have a listen",
    unused && "not in use: its command is gone",
  ];
  return [
    label,
    facts.filter(Boolean).join(" · "),
    button("Play", () => play({ id }), { icon: "play", about: label }),
    button("Delete", ask, { icon: "bin", about: label }),
  ];
}

function nothingYet() {
  return h(
    "div.panel.empty",
    {},
    icon("words"),
    h("h2", {}, "Nothing learnt yet"),
    h("p.quiet", {}, "Say a command your own way, then do it by hand. It will appear here."),
    h("a.button.primary", { href: "#teach" }, "Ways to teach"),
  );
}

export function myWords() {
  const learnt = report("/api/words");
  if (!learnt) return heading("My words", "Looking…");
  const { commands, words, phrasings, confusions, written, recordings } = learnt;
  const summary = `${counted(words.length, "word")} found in ${counted(recordings.length, "recording")}.`;
  return [
    heading(
      "My words",
      state.learning ? `${summary} Still learning…` : summary,
      recordings.length > 0 &&
        h("a.button", { href: "/api/export", download: true }, icon("download"), "Export"),
    ),
    learnt.error && h("p.message.error", {}, icon("warning"), learnt.error),
    !recordings.length && !written.length && nothingYet(),
    listing("Commands", "Each recording is tried against what the others taught.", commands, commandRow),
    listing(
      "Easily confused",
      "More recordings help. So does choosing a different word for one of them.",
      confusions,
      confusionRow,
    ),
    listing("Words", "What it found in your recordings. Play one to check.", words, wordRow),
    listing("Phrasings", "The order in which you say things.", phrasings, phrasingRow),
    listing(
      "Added words",
      "Words that it did not know, which now work in any sentence.",
      written,
      writtenRow,
    ),
    listing("Recordings", "Only what you taught it is kept. Newest first.", recordings, recordingRow),
  ];
}
