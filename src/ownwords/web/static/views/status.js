// Whether the user is being heard and, if not, why and what would help.

import { command } from "../connection.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { msg } from "../language.js";
import { FAULTS, listenHere, startMicrophone } from "../microphone.js";
import { preferences, state } from "../state.js";

const LISTENER = {
  listening: [msg("Listening"), msg("Speak any time.")],
  hearing: [msg("Hearing you"), msg("Go on.")],
  waiting: [msg("Waiting"), msg("Take your time.")],
  muted: [msg("Playing sound"), msg("Only urgent words are heard.")],
};

/** {look, symbol, title, detail, remedy}: the first thing that stands between the user and being heard. */
function status() {
  const { connection, microphone, model, listener } = state;
  const stalled = (symbol, title, detail, remedy) => ({ look: "stalled", symbol, title, detail, remedy });
  const fault = (title, detail, remedy) => ({ look: "fault", symbol: "warning", title, detail, remedy });
  const remedy = (label, onclick) => button(label, onclick, { class: "primary", key: "remedy" });
  if (connection === "connecting") return stalled("wait", msg("Connecting"), msg("One moment."));
  if (connection === "lost") {
    return fault(
      msg("Not connected"),
      state.refusal ?? msg("Is ownwords still running? This page keeps trying by itself."),
    );
  }
  if (microphone in FAULTS)
    return fault(msg("No microphone"), FAULTS[microphone], remedy(msg("Try again"), startMicrophone));
  if (model.state === "failed")
    return fault(
      msg("No speech model"),
      msg(
        "It could not be downloaded or read. Is the computer online? It keeps trying by itself. ({english})",
        { english: model.text },
      ),
    );
  if (model.state === "downloading") {
    const progress = h("progress", {
      max: model.total,
      value: model.megabytes,
      "aria-label": msg("Download"),
    });
    const detail = msg("{megabytes} of about {total} MB. This happens only once.", model);
    return stalled("download", msg("Fetching the speech model"), detail, progress);
  }
  if (microphone === "off") {
    const detail = state.listeningIn
      ? msg("It is listening in another window.")
      : msg("You can still press and type.");
    return stalled(
      "muted",
      msg("Microphone off"),
      detail,
      remedy(msg("Turn on the microphone"), startMicrophone),
    );
  }
  if (microphone === "asking")
    return stalled("wait", msg("Opening the microphone"), msg("If the browser asks, choose Allow."));
  if (microphone === "suspended")
    return stalled("muted", msg("Paused by the browser"), msg("Press anything to go on."));
  if (state.listeningIn === "elsewhere") {
    const here = remedy(msg("Listen here"), listenHere);
    return stalled(
      "muted",
      msg("Listening in another window"),
      msg("This one takes over when that one closes."),
      here,
    );
  }
  if (model.state === "loading")
    return stalled("wait", msg("Getting ready"), msg("Loading the speech model."));
  if (state.asleep) {
    return stalled(
      "moon",
      msg("Asleep"),
      msg("It waits for your wake sound."),
      remedy(msg("Wake up"), () => command("wake")),
    );
  }
  const handsFree = state.settings.hands_free !== false;
  const talk =
    !handsFree && remedy(listener === "idle" ? msg("Talk") : msg("I have finished"), () => command("press"));
  if (listener === "idle") {
    const how = preferences.switches
      ? msg("Choose Talk, then speak.")
      : msg("Press Talk or Space, then speak.");
    return stalled("microphone", msg("Ready"), how, talk);
  }
  const [title, detail] = LISTENER[listener] ?? LISTENER.listening;
  return { look: listener, symbol: "microphone", title, detail, remedy: talk };
}

export function statusBar() {
  const { look, symbol, title, detail, remedy } = status();
  const live = look in LISTENER;
  return [
    h(
      "div.status",
      { key: "status", "data-look": look },
      h("span.orb", {}, icon(symbol)),
      h("div", {}, h("h2", {}, title), h("p", {}, detail)),
      live && h("div.meter", { "aria-hidden": true }, h("span")),
    ),
    remedy,
  ];
}
