// My words: what has been learnt, how well, and every recording behind it.

import { teach } from "../actions.js";
import { reply } from "../announce.js";
import { command } from "../connection.js";
import {
  button,
  emptyPanel,
  facts,
  heading,
  listItem,
  paged,
  picture,
  section,
  warning,
} from "../controls.js";
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { capital, language, moment, msg, plural, quoted, sentences } from "../language.js";
import { refreshReports, report, send } from "../reports.js";
import { play } from "../sound.js";
import { state } from "../state.js";
import { pictureOf } from "./index.js";

const PAGE_SIZE = 6;

const places = {};

export const recordings = (count) => plural("{count} recording", "{count} recordings", count);

/** How many recordings a command with no slots has. */
export const takesOf = ({ device, frame }) =>
  report("/api/words")?.commands.find(({ action }) => action.device === device && action.frame === frame)
    ?.demonstrations;

/** A section that is left out while it has nothing to list. */
function listing(title, intro, items, row) {
  places[title.id] ??= {};
  return (
    items.length > 0 &&
    section(
      title,
      intro && h("p.quiet", {}, intro),
      paged(items, PAGE_SIZE, places[title.id], (shown) => h("ul.list", {}, shown.map(row))),
    )
  );
}

const verdict = (reliability) =>
  reliability === null
    ? msg("too few to judge")
    : msg("{percent}% recognised", { percent: Math.round(100 * reliability) });

const likeness = (rivals) => rivals.length > 0 && msg("sounds like {rivals}", { rivals: rivals.map(quoted) });

const teachMore = (action, label) => button(msg("Teach more"), () => teach(action), { about: label });

function commandRow({ label, demonstrations, reliability, needs_more, rivals, action }) {
  const about = facts(
    recordings(demonstrations),
    verdict(reliability),
    likeness(rivals),
    needs_more && msg("more would help"),
  );
  return listItem(
    { title: [picture(pictureOf(action)), label], about },
    teachMore(action, label),
    reliability !== null &&
      h("progress", { value: reliability, "aria-label": msg("Reliability of {label}", { label }) }),
  );
}

function wordRow({ label, count, reliability, rivals, action, takes }) {
  const found = plural("Found {count} time", "Found {count} times", count);
  const take = (part, index) =>
    button(String(index + 1), () => play(part), { icon: "play", about: msg("Play {label}", { label }) });
  return listItem(
    { title: capital(label), about: facts(found, verdict(reliability), likeness(rivals)) },
    takes.map(take),
    teachMore(action, label),
  );
}

function phrasingRow({ label, slots, count }) {
  return listItem({
    title: slots.length
      ? slots.join(language.direction === "rtl" ? " ← " : " → ")
      : msg("One word or phrase"),
    about: facts(label, plural("{count} time", "{count} times", count)),
  });
}

async function remove(type, details, done) {
  if (await command(type, details)) reply(done, "done");
  refreshReports();
}

function writtenRow({ id, text, meaning, confirmed }) {
  const ask = () =>
    confirmFirst(
      msg("Forget “{text}”?", { text }),
      msg("You can teach it again later."),
      msg("Forget it"),
      () => remove("unlearn_word", { text }, msg("Forgot “{text}”.", { text })),
    );
  const about = facts(meaning, !confirmed && msg("asks first, until you confirm it"));
  return listItem(
    { key: id, title: quoted(text), about },
    button(msg("Forget"), ask, { icon: "bin", about: text }),
  );
}

function recordingRow({ id, label, created, seconds, doubtful, unused }) {
  const ask = () =>
    confirmFirst(
      msg("Delete this recording?"),
      msg("Your recording for “{label}” will be gone for good.", { label }),
      msg("Delete it"),
      () => remove("unlearn", { id }, msg("Deleted the recording.")),
    );
  const about = facts(
    moment(new Date(created)),
    msg("{seconds} s", { seconds: Number(seconds.toFixed(1)) }),
    doubtful && msg("sounds like something else: have a listen"),
    unused && msg("not in use: its command is gone"),
  );
  return listItem(
    { key: id, title: label, about },
    button(msg("Play"), () => play({ id }), { icon: "play", about: label }),
    button(msg("Delete"), ask, { icon: "bin", about: label }),
  );
}

async function importFile(file) {
  reply(msg("Importing…"));
  const { added, lacking } = (await send("/api/import", "POST", file))?.answer ?? {};
  if (!lacking) return;
  const again = msg("An export leaves out passwords and programs, so add these buttons again: {names}.", {
    names: lacking.map(quoted),
  });
  const done = msg("Imported, with {recordings} added.", { recordings: recordings(added) });
  reply(sentences(done, lacking.length > 0 && again), "done");
  refreshReports();
}

function chooseExport() {
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".zip" });
  picker.onchange = () => importFile(picker.files[0]);
  picker.click();
}

function nothingYet() {
  return emptyPanel(
    "words",
    msg("Nothing learnt yet"),
    msg("Say a command your own way, then do it by hand. It will appear here."),
    h("a.button.primary", { href: "#teach" }, msg("Ways to teach")),
  );
}

export function myWords() {
  const learnt = report("/api/words");
  if (!learnt) return heading(msg("My words"), msg("Looking…"));
  const { commands, words, phrasings, written, recordings: kept } = learnt;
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
      kept.length + written.length > 0 &&
        h("a.button", { href: "/api/export", download: true }, icon("download"), msg("Export")),
      button(msg("Import"), chooseExport, { icon: "upload", key: "import" }),
    ),
    warning(learnt.error),
    !kept.length && !written.length && nothingYet(),
    listing(
      msg("Commands"),
      sentences(
        msg("Each recording is tried against what the others taught."),
        commands.some(({ rivals }) => rivals.length) &&
          msg("If two sound alike, teach more, or choose another word for one of them."),
      ),
      commands,
      commandRow,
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
