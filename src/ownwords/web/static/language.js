// Every word on the page comes from here. `python -m ownwords.locale` finds the calls to msg and plural.

import { fetchJson } from "./json.js";
import { prefer, preferences } from "./state.js";

const CONTEXT = /^[a-z ]+\|/;
const PLACEHOLDER = /\{(\w+)(?::(\w+))?\}/g;

/** English needs no catalogue, since each message's id is its English text. */
export let language = { code: "en", tag: "en-GB", direction: "ltr", voice: "en", messages: {} };
export let languages = [];
let wanted = language.code;

/** It becomes text only when it is shown, so it follows a change of language. */
class Message {
  constructor(id, many, values) {
    Object.assign(this, { id, many, values });
  }

  toString() {
    const { id, many, values } = this;
    const count = many ? values.count : 1;
    const forms = language.messages[id];
    const english = count === 1 ? id.replace(CONTEXT, "") : many;
    const category = forms && many && new Intl.PluralRules(language.tag).select(count);
    const template = forms?.[category] ?? forms?.other ?? english;
    return template.replace(PLACEHOLDER, (whole, name, style) =>
      name in values ? written(values[name], style) : whole,
    );
  }
}

/** The English must be a literal, after "context|" if it has two meanings. See docs/languages.md. */
export const msg = (english, values = {}) => new Message(english, null, values);
export const plural = (one, many, count, values = {}) => new Message(one, many, { count, ...values });

/** One after another, leaving out the empty ones. */
export const sentences = (...parts) =>
  parts.filter(Boolean).reduce((first, second) => msg("{first} {second}", { first, second }));

export const quoted = (text) => msg("“{text}”", { text });
export const capital = (text) => String(text).replace(/^./u, (first) => first.toUpperCase());

/** A date is written the browser's way, if that is a way of this language. */
export function moment(date) {
  const tag = navigator.language.split("-")[0] === language.tag.split("-")[0] ? undefined : language.tag;
  return date.toLocaleString(tag, { dateStyle: "medium", timeStyle: "short", numberingSystem: "latn" });
}

/** Start in the language that was last used here or, at first, in the first of the browser's that we have. */
export async function loadLanguage() {
  const { welcomed } = preferences; // as it was, for a switch may leave the first screen meanwhile
  languages = (await fetchJson("/api/languages"))?.languages ?? [];
  const codes = navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]);
  const browsers = codes.find((code) => languages.some((each) => each.code === code)) ?? "en";
  await useLanguage(welcomed ? preferences.language : browsers);
}

/** Switch to a language, and start in it next time. If it cannot be fetched, the present one stays. */
export async function useLanguage(code) {
  wanted = code;
  if (code === language.code) return;
  const fetched = await fetchJson(`/api/languages/${encodeURIComponent(code)}`);
  if (!fetched || code !== wanted) return;
  language = fetched;
  prefer(code === preferences.language ? {} : { language: code, voice: null });
}

function written(value, style) {
  if (style === "capital") return capital(written(value));
  if (typeof value === "number")
    return value.toLocaleString(language.tag, { useGrouping: false, numberingSystem: "latn" });
  if (!Array.isArray(value)) return String(value);
  const list = new Intl.ListFormat(language.tag, { type: style === "or" ? "disjunction" : "conjunction" });
  return list.format(value.map((item) => written(item)));
}
