// Sounds that the page makes. The server is told while they last, so that it does not hear itself.

import { reply } from "./announce.js";
import { request } from "./connection.js";
import { onGesture } from "./gestures.js";
import { msg } from "./language.js";
import { preferences, state } from "./state.js";

/** The server stops ignoring the microphone by itself after a while, so a long sound keeps reminding it. */
const REMIND_MS = 10_000;
const MAX_TEXT = 2000;
const MARGIN_SECONDS = 0.05;
/** A browser that will not play sound until something is pressed never says so. */
const RESUME_MS = 1000;
/** Each note is [hertz, seconds]. They differ in rhythm and direction, which carry through a poor speaker. */
const CUES = {
  done: { wave: "sine", notes: [[1047, 0.14]] },
  asking: {
    wave: "sine",
    notes: [
      [523, 0.08],
      [659, 0.08],
      [880, 0.14],
    ],
  },
  missed: {
    wave: "triangle",
    notes: [
      [587, 0.1],
      [392, 0.16],
    ],
  },
  failed: { wave: "sawtooth", notes: [[196, 0.35]] },
};
const CUE_VOLUME = 0.2;
/** One command can cause several events, and only the last one's cue is played. */
const CUE_DELAY_MS = 120;

/** What is sounding, and its words: none for a cue, and null if they are unknown. */
const sounding = new Map();
let speakers = null;
let playback = null;
let nextCue = null;

setInterval(() => sounding.size && tellServer(), REMIND_MS);
onGesture(() => openSpeakers().resume());

const pause = (ms) => new Promise((over) => setTimeout(over, ms));

function openSpeakers() {
  speakers ??= new AudioContext();
  return speakers;
}

/** A short sound for those who cannot read the reply: "done", "asking", "missed" or "failed". */
export function cue(name) {
  clearTimeout(nextCue);
  nextCue = setTimeout(playCue, CUE_DELAY_MS, CUES[name]);
}

function playCue({ wave, notes }) {
  // The microphone is ignored meanwhile, which would cut a hole in what someone is saying.
  const speaking = state.listeningIn && ["hearing", "waiting"].includes(state.listener);
  if (!preferences.cues || speaking || state.listeningIn === "elsewhere") return;
  if (openSpeakers().state !== "running") return;
  const tone = new OscillatorNode(speakers, { type: wave });
  const envelope = new GainNode(speakers, { gain: 0 });
  let at = speakers.currentTime;
  for (const [hertz, seconds] of notes) {
    tone.frequency.setValueAtTime(hertz, at);
    envelope.gain.linearRampToValueAtTime(CUE_VOLUME, at + seconds / 10);
    at += seconds;
    envelope.gain.linearRampToValueAtTime(0, at);
  }
  tone.connect(envelope).connect(speakers.destination);
  tone.onended = () => ended(tone);
  began(tone, "");
  tone.start();
  tone.stop(at);
}

/** Play a demonstration's recording, or the part of it from `start` to `end`. */
export const play = ({ id, start, end }) => playFile(`/api/recordings/${id}`, { start, end });

/** Play a helper's recording of `text`. */
export const playVoice = (key, text) => playFile(`/api/voices/${key}`, { words: text });

/** Gives, once it is over, whether it could be played. */
async function playFile(path, { start = 0, end, words = null }) {
  const source = openSpeakers().createBufferSource();
  try {
    const response = await fetch(path);
    source.buffer = await speakers.decodeAudioData(await response.arrayBuffer());
  } catch {
    reply(msg("That recording could not be played."), "error");
    return false;
  }
  if (speakers.state !== "running") await Promise.race([speakers.resume(), pause(RESUME_MS)]);
  if (speakers.state !== "running") return false;
  playback?.stop();
  playback = source;
  source.connect(speakers.destination);
  began(source, words);
  const from = Math.max(0, start - MARGIN_SECONDS);
  source.start(0, from, end === undefined ? undefined : end + MARGIN_SECONDS - from);
  await new Promise((over) => Object.assign(source, { onended: over }));
  ended(source);
  return true;
}

export function began(sound, words) {
  sounding.set(sound, words);
  tellServer();
}

export function ended(sound) {
  if (sounding.delete(sound)) tellServer();
}

export const isSounding = () => sounding.size > 0;

/** Knowing our own words, the server can still listen for urgent ones. */
function tellServer() {
  const words = [...sounding.values()];
  const known = isSounding() && !words.includes(null);
  const text = known ? words.join(" ").trim().slice(0, MAX_TEXT) : undefined;
  request({ type: "playing", playing: isSounding(), text });
}
