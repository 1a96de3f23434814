// A helper records prompts and phrases, which are then played in place of the synthetic voice.

import { button, choice, listItem, paged, section } from "../controls.js";
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { microphoneStream } from "../microphone.js";
import { refreshReports, report, send } from "../reports.js";
import { began, ended, playVoice } from "../sound.js";
import { update } from "../state.js";

const PAGE_SIZE = 4;
const LONGEST_MS = 20_000;
const KINDS = [
  ["prompts", msg("Prompts")],
  ["commands", msg("Commands")],
  ["phrases", msg("Buttons' phrases")],
  ["others", msg("Lately said")],
];

let list = { kind: "prompts" };
/** {key, recorder} */
let recording = null;

async function change(key, method, body) {
  await send(`/api/voices/${key}`, method, body);
  refreshReports();
}

/** The server ignores the microphone meanwhile, or it would carry out what the helper says. */
function record(key) {
  const recorder = new MediaRecorder(microphoneStream());
  const limit = setTimeout(() => recorder.stop(), LONGEST_MS);
  recorder.ondataavailable = ({ data }) => {
    clearTimeout(limit);
    ended(recorder);
    recording = null;
    change(key, "PUT", data);
    update();
  };
  began(recorder, null);
  recorder.start();
  recording = { key, recorder };
  update();
}

function row({ key, text, recorded }) {
  const ask = () =>
    confirmFirst(msg("Delete this recording?"), text, msg("Delete it"), () => change(key, "DELETE"));
  const unable = Boolean(recording) || !microphoneStream() || !window.MediaRecorder;
  return listItem(
    { key, title: text },
    recording?.key === key
      ? button(msg("Stop recording"), () => recording.recorder.stop(), { icon: "check", class: "primary" })
      : button(msg("Record"), () => record(key), { icon: "microphone", about: text, disabled: unable }),
    recorded && [
      button(msg("Play"), () => playVoice(key, text), { icon: "play", about: text }),
      button(msg("Delete"), ask, { icon: "bin", about: text }),
    ],
  );
}

export function helperVoice() {
  const texts = report("/api/voices")?.[list.kind] ?? [];
  const show = (kind) => {
    list = { kind };
    refreshReports();
  };
  return section(
    msg("In a helper's voice"),
    choice(
      msg("What to record"),
      msg("Any language will do. Where there is “…”, the command is said next. The microphone must be on."),
      KINDS,
      list.kind,
      show,
    ),
    paged(texts, PAGE_SIZE, list, (shown) => h("ul.list", {}, shown.map(row))),
  );
}
