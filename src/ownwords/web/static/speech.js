// Speaking aloud, with the browser's voices that run on this device.

import { reply } from "./announce.js";
import { onGesture } from "./gestures.js";
import { language, msg } from "./language.js";
import { began, ended, isSounding, playVoice } from "./sound.js";
import { preferences, update } from "./state.js";

export const NO_VOICE = msg("This browser has no voice that works offline, so it cannot speak aloud.");
const NOT_SPOKEN = msg("The browser would not speak that aloud. Pressing anything once may help.");
const START_MS = 5000;

let unlocked = false;
let saying = Promise.resolve();

window.speechSynthesis?.addEventListener("voiceschanged", () => update());
window.speechSynthesis?.getVoices(); // some browsers only start to load their voices when first asked
onGesture(unlock);

/** On iPhone and iPad, speech is dropped without an event until some has been asked for inside a press. */
function unlock() {
  if (unlocked || !window.speechSynthesis || navigator.userActivation?.isActive === false) return;
  unlocked = true;
  speechSynthesis.speak(new SpeechSynthesisUtterance(""));
}

/** Firefox calls no voice of Linux's own speech-dispatcher local, and lists each in a hundred "+" variants. */
const isLocal = ({ localService, voiceURI, name }) =>
  voiceURI.startsWith("urn:moz-tts:speechd:") ? !name.includes("+") : localService;

const speaksOurLanguage = (voice) => [language.code, language.voice].includes(voice.lang.split(/[-_]/)[0]);

/** Voices that run on this device, likeliest first. The others would send the text to their makers. */
export function localVoices() {
  const exact = [navigator.language, language.tag];
  const rank = (voice) => 4 * speaksOurLanguage(voice) + 2 * exact.includes(voice.lang) + voice.default;
  const voices = window.speechSynthesis?.getVoices() ?? [];
  return voices.filter(isLocal).sort((a, b) => rank(b) - rank(a));
}

export function chosenVoice() {
  const voices = localVoices();
  return voices.find((voice) => voice.voiceURI === preferences.voice) ?? voices[0];
}

/** What to know before relying on speech here. */
export function voiceAdvice() {
  const voices = localVoices();
  if (!voices.length) return NO_VOICE;
  return voices.some(speaksOurLanguage)
    ? msg("Only voices that work offline are used.")
    : msg(
        "This device has no offline voice for this language. Install one, or have a helper record the prompts.",
      );
}

/** Each part in its turn: a helper's recording if it has one, or else the browser's voice. */
export function say(parts) {
  for (const { text, recording } of parts) {
    saying = saying.then(async () => {
      if (!(recording && (await playVoice(recording, text)))) await speak(text);
    });
  }
}

/** The microphone is ignored only once speech has really begun. The promise is kept when it is over. */
export const speak = (words) => new Promise((over) => utter(String(words), over));

function utter(text, over) {
  const voice = chosenVoice();
  const showInstead = (why) => reply(msg("{text} ({why})", { text, why }), "error");
  if (!voice) return over(showInstead(NO_VOICE));
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
  const stalled = setInterval(() => !isSounding() && utterance.onerror(), START_MS);
  utterance.onstart = () => {
    clearInterval(stalled);
    began(utterance, text);
    // Some engines never report the end, and the user would then not be heard again.
    setTimeout(utterance.onend, 5000 + 200 * text.length);
  };
  utterance.onend = () => {
    clearInterval(stalled);
    ended(utterance);
    over();
  };
  utterance.onerror = () => {
    utterance.onend();
    showInstead(NOT_SPOKEN);
  };
  speechSynthesis.speak(utterance);
}
