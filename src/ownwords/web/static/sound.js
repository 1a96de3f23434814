// Sounds that the page makes. The server is told while they last, so that it does not hear itself.

import { reply } from "./announce.js";
import { request } from "./connection.js";
import { preferences, update } from "./state.js";

export const NO_VOICE = "This browser has no voice that works offline, so it cannot speak aloud.";
/** The server stops ignoring the microphone by itself after a while, so a long sound keeps reminding it. */
const REMIND_MS = 10_000;
const MARGIN_SECONDS = 0.05;

const sounding = new Set();
let speakers = null;
let playback = null;

window.speechSynthesis?.addEventListener("voiceschanged", () => update());
localVoices(); // some browsers only start to load their voices when first asked
setInterval(() => sounding.size && tellServer(), REMIND_MS);

/** Voices that run on this device, likeliest first. The others would send the text to their makers. */
export function localVoices() {
  const rank = (voice) =>
    2 * voice.lang.startsWith("en") + (voice.lang === navigator.language) + voice.default;
  const voices = window.speechSynthesis?.getVoices() ?? [];
  return voices.filter((voice) => voice.localService).sort((a, b) => rank(b) - rank(a));
}

export function chosenVoice() {
  const voices = localVoices();
  return voices.find((voice) => voice.voiceURI === preferences.voice) ?? voices[0];
}

export function speak(text) {
  const voice = chosenVoice();
  if (!voice) return reply(`${text} (${NO_VOICE})`, "error");
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.voice = voice;
  utterance.onend = () => ended(utterance);
  utterance.onerror = () => {
    ended(utterance);
    reply(`${text} (The browser would not speak that aloud.)`, "error");
  };
  began(utterance);
  // Some engines never report the end, and the user would then not be heard again.
  setTimeout(ended, 5000 + 200 * text.length, utterance);
  speechSynthesis.speak(utterance);
}

/** Play a demonstration's recording, or the part of it from `start` to `end`. */
export async function play({ id, start = 0, end }) {
  speakers ??= new AudioContext();
  const source = speakers.createBufferSource();
  try {
    const response = await fetch(`/api/recordings/${id}`);
    source.buffer = await speakers.decodeAudioData(await response.arrayBuffer());
  } catch {
    return reply("That recording could not be played.", "error");
  }
  playback?.stop();
  playback = source;
  source.connect(speakers.destination);
  source.onended = () => ended(source);
  began(source);
  const from = Math.max(0, start - MARGIN_SECONDS);
  source.start(0, from, end === undefined ? undefined : end + MARGIN_SECONDS - from);
}

function began(sound) {
  sounding.add(sound);
  tellServer();
}

function ended(sound) {
  if (sounding.delete(sound)) tellServer();
}

function tellServer() {
  request({ type: "playing", playing: sounding.size > 0 });
}
