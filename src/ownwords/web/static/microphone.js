// Streams the microphone to the server, and gets it back by itself when it is allowed or plugged in again.

import { announce } from "./announce.js";
import { request, sendAudio } from "./connection.js";
import { onGesture } from "./gestures.js";
import { msg } from "./language.js";
import { noteInTab, prefer, preferences, state, tab, update } from "./state.js";

export const FAULTS = {
  denied: msg(
    "The microphone is blocked. Allow it for this page, from the icon beside the browser's address bar.",
  ),
  missing: msg("No microphone was found. Plug one in and listening will start."),
  busy: msg("The microphone could not be opened. Another program may be using it."),
};
const FAULT_OF_ERROR = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotFoundError: "missing",
  OverconstrainedError: "missing", // WebKit's word for it
};
const RETRY_MS = 5000;

let capture = null;
let attempts = 0;

export function watchMicrophone() {
  const recover = () => state.microphone in FAULTS && startMicrophone();
  navigator.mediaDevices?.addEventListener("devicechange", recover);
  navigator.permissions?.query({ name: "microphone" }).then(
    (permission) => permission.addEventListener("change", recover),
    () => {}, // not every browser can be asked
  );
  setInterval(() => state.microphone === "busy" && startMicrophone(), RETRY_MS);
  onGesture(() => capture?.context.resume());
  if (preferences.welcomed && preferences.microphoneOn) startMicrophone();
}

export async function startMicrophone() {
  release();
  const attempt = attempts;
  const before = state.microphone;
  prefer({ microphoneOn: true });
  if (!(before in FAULTS)) update({ microphone: "asking" });
  try {
    const opened = await open();
    if (attempt !== attempts) return close(opened);
    capture = opened;
  } catch (error) {
    if (attempt !== attempts) return;
    const fault = FAULT_OF_ERROR[error.name] ?? "busy";
    if (fault !== before) announce(FAULTS[fault]);
    return update({ microphone: fault });
  }
  const { context, stream } = capture;
  stream.getAudioTracks()[0].onended = startMicrophone;
  context.onstatechange = () => {
    update({ microphone: context.state === "running" ? "on" : "suspended" });
    offerMicrophone();
  };
  context.onstatechange();
  const devices = await navigator.mediaDevices.enumerateDevices();
  update({ microphones: devices.filter((device) => device.kind === "audioinput") });
}

export function stopMicrophone() {
  release();
  prefer({ microphoneOn: false });
  update({ microphone: "off" });
}

/** Tell the server whether this page can listen, and whether it should do so in place of any other. */
export function offerMicrophone() {
  const rate = capture?.context.state === "running" ? Math.round(capture.context.sampleRate) : null;
  request({ type: "microphone", rate, take_over: tab.shouldListen });
}

export const microphoneStream = () => capture?.stream;

export function listenHere() {
  noteInTab({ shouldListen: true });
  offerMicrophone();
}

/** A tablet that listens is beside the user, so it keeps its claim until another page takes over on purpose. */
export function listeningMoved(where) {
  const takenOver = where === "elsewhere" && state.listeningIn === "here" && state.microphone === "on";
  if (takenOver) noteInTab({ shouldListen: false });
  else if (where === "here" && state.remote) noteInTab({ shouldListen: true });
  update({ listeningIn: where });
}

async function open() {
  // The browser's clean-up is tuned to typical speech, and would treat some of our users' voices as noise.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  if (preferences.microphoneId) audio.deviceId = preferences.microphoneId;
  const opened = {
    stream: await navigator.mediaDevices.getUserMedia({ audio }),
    context: new AudioContext(),
  };
  try {
    await opened.context.audioWorklet.addModule("/static/capture.js");
  } catch (error) {
    close(opened);
    throw error;
  }
  const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
  opened.node = new AudioWorkletNode(opened.context, "capture", mono);
  opened.node.port.onmessage = ({ data }) => state.listeningIn === "here" && sendAudio(data);
  opened.source = opened.context.createMediaStreamSource(opened.stream);
  opened.source.connect(opened.node);
  return opened;
}

function release() {
  attempts++;
  if (!capture) return;
  close(capture);
  capture = null;
  offerMicrophone();
}

function close({ stream, context }) {
  for (const track of stream.getTracks()) track.stop();
  context.onstatechange = null;
  context.close();
}
