// My words: what has been learnt, how well, and every recording behind it.

import { reply } from "../announce.js";
import { command, refreshReports, report } from "../connection.js";
import { button, confirmFirst, group, heading, paged, section, teach } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { capital, language, moment, msg, plural, quoted, sentences } from "../language.js";
import { play } from "../sound.js";
import { state } from "../state.js";

const PAGE_SIZE = 6;

const places = {};

export const recordings = (count) => plural("{count} recording", "{count} recordings", count);

/** A section that is left out while it has nothing to list. `row` gives [title, detail, ...controls]. */
function listing(title, intro, items, row) {
  places[title.id] ??= {};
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
      paged(items, PAGE_SIZE, places[title.id], (shown) => h("ul.list", {}, shown.map(item))),
    )
  );
}

const verdict = (reliability) =>
  reliability === null
    ? msg("too few to judge")
    : msg("{percent}% recognised", { percent: Math.round(100 * reliability) });

function commandRow({ label, demonstrations, reliability, needs_more, action }) {
  const facts = [recordings(demonstrations), verdict(reliability), needs_more && msg("more would help")];
  return [
    label,
    facts.filter(Boolean).join(" · "),
    action && button(msg("Teach more"), () => teach(action), { about: label }),
    reliability !== null &&
      h("progress", { value: reliability, "aria-label": msg("Reliability of {label}", { label }) }),
  ];
}

function wordRow({ label, count, reliability, takes }) {
  const take = (part, index) =>
    button(String(index + 1), () => play(part), { icon: "play", about: msg("Play {label}", { label }) });
  return [
    capital(label),
    `${plural("Found {count} time", "Found {count} times", count)} · ${verdict(reliability)}`,
    takes.map(take),
  ];
}

function phrasingRow({ label, slots, count }) {
  return [
    slots.length
      ? slots.join(language.direction === "rtl" ? " ← " : " → ").replaceAll("_", " ")
      : msg("One word or phrase"),
    `${label} · ${plural("{count} time", "{count} times", count)}`,
  ];
}

function confusionRow({ first, second, count }) {
  return [`${first} / ${second}`, plural("Mixed up {count} time", "Mixed up {count} times", count)];
}

async function remove(type, details, done) {
  if (await command(type, details)) reply(done, "done");
  refreshReports();
}

function writtenRow({ text, meaning, confirmed }) {
  const ask = () =>
    confirmFirst(
      msg("Forget “{text}”?", { text }),
      msg("You can teach it again later."),
      msg("Forget it"),
      () => remove("unlearn_word", { text }, msg("Forgot “{text}”.", { text })),
    );
  const facts = confirmed ? meaning : `${meaning} · ${msg("asks first, until you confirm it")}`;
  return [quoted(text), facts, button(msg("Forget"), ask, { icon: "bin", about: text })];
}

function recordingRow({ id, label, created, seconds, doubtful, unused }) {
  const ask = () =>
    confirmFirst(
      msg("Delete this recording?"),
      msg("Your recording for “{label}” will be gone for good.", { label }),
      msg("Delete it"),
      () => remove("unlearn", { id }, msg("Deleted the recording.")),
    );
  const facts = [
    moment(new Date(created)),
    msg("{seconds} s", { seconds: Number(seconds.toFixed(1)) }),
    doubtful && msg("sounds like something else: have a listen"),
    unused && msg("not in use: its command is gone"),
  ];
  return [
    label,
    facts.filter(Boolean).join(" · "),
    button(msg("Play"), () => play({ id }), { icon: "play", about: label }),
    button(msg("Delete"), ask, { icon: "bin", about: label }),
  ];
}

function nothingYet() {
  return h(
    "div.panel.empty",
    {},
    icon("words"),
    h("h2", {}, msg("Nothing learnt yet")),
    h("p.quiet", {}, msg("Say a command your own way, then do it by hand. It will appear here.")),
    h("a.button.primary", { href: "#teach" }, msg("Ways to teach")),
  );
}

export function myWords() {
  const learnt = report("/api/words");
  if (!learnt) return heading(msg("My words"), msg("Looking…"));
  const { commands, words, phrasings, confusions, written, recordings: kept } = learnt;
  const summary = plural(
    "{count} word found in {recordings}.",
    "{count} words found in {recordings}.",
    words.length,
    { recordings: recordings(kept.length) },
  );
  return [
    heading(
      msg("My words"),
      sentences(summary, state.learning && msg("Still learning…")),
      kept.length > 0 &&
        h("a.button", { href: "/api/export", download: true }, icon("download"), msg("Export")),
    ),
    learnt.error && h("p.message.error", {}, icon("warning"), learnt.error),
    !kept.length && !written.length && nothingYet(),
    listing(
      msg("Commands"),
      msg("Each recording is tried against what the others taught."),
      commands,
      commandRow,
    ),
    listing(
      msg("Easily confused"),
      msg("More recordings help. So does choosing a different word for one of them."),
      confusions,
      confusionRow,
    ),
    listing(msg("Words"), msg("What it found in your recordings. Play one to check."), words, wordRow),
    listing(msg("Phrasings"), msg("The order in which you say things."), phrasings, phrasingRow),
    listing(
      msg("Added words"),
      msg("Words that it did not know, which now work in any sentence."),
      written,
      writtenRow,
    ),
    listing(msg("Recordings"), msg("Only what you taught it is kept. Newest first."), kept, recordingRow),
  ];
}
