// Choosing the language, on the first screen and in Settings.

import { command } from "../connection.js";
import { choice } from "../controls.js";
import { h } from "../dom.js";
import { language, languages, msg } from "../language.js";

/** Each is named in itself, so that it can be found from any other. */
export function languageChoice() {
  const options = languages.map(({ code, name, tag }) => [code, h("span", { lang: tag }, name)]);
  const caveat = language.machine_translated && msg("This is a machine translation.");
  return choice(msg("Language"), caveat, options, language.code, (code) =>
    command("configure", { language: code }),
  );
}
