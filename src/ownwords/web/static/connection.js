// The link to the server, which comes back by itself. Nothing is queued while it is down:
// a command that arrives late is a wrong action.

import { announce, reply } from "./announce.js";
import { msg } from "./language.js";
import { cue } from "./sound.js";
import { state, update } from "./state.js";

const RETRY_MS = 1000;
const PING_MS = 5000;
const UNANSWERED_PINGS = 3;
/** About two seconds of audio. Beyond that the network has stalled, and we start afresh. */
const MAX_UNSENT_BYTES = 400_000;
export const NOT_CONNECTED = msg("ownwords is not connected, so that was not done.");

let socket = null;
let lose = () => {};
let lastRef = 0;
const awaited = new Map();

export function connect(onEvent) {
  const opened = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
  let unanswered = 0;
  const heartbeat = setInterval(() => {
    if (++unanswered > UNANSWERED_PINGS) lose();
    else request({ type: "ping" });
  }, PING_MS);
  socket = opened;
  lose = async (closing) => {
    clearInterval(heartbeat);
    opened.onmessage = opened.onclose = null;
    opened.close();
    for (const settle of awaited.values())
      settle(msg("The connection was lost. Check whether that was done."));
    awaited.clear();
    if (state.connection !== "lost") announce(msg("The connection to ownwords was lost. Reconnecting."));
    update({
      connection: "lost",
      listeningIn: null,
      question: null,
      prompt: null,
      undoable: null,
      acting: [],
      troubles: {},
      ...(state.connection !== "lost" && { heard: null, reply: null }),
    });
    setTimeout(connect, RETRY_MS, onEvent);
    update({ refusal: closing?.reason || (await whyShutOut()) });
  };
  opened.onclose = lose;
  opened.onmessage = ({ data }) => {
    unanswered = 0;
    const event = JSON.parse(data);
    if (event.type !== "done") return onEvent(event);
    awaited.get(event.ref)?.(event.error);
    awaited.delete(event.ref);
  };
}

/** A browser never says why a WebSocket was refused, but an ordinary request shows whether we were unpaired. */
async function whyShutOut() {
  const response = await fetch("/").catch(() => null);
  if (response?.status !== 403) return null;
  return location.protocol === "https:"
    ? msg("This device is not paired. Scan the QR code in Settings on the computer.")
    : msg("This browser has no key. Open the link that ownwords prints when it starts.");
}

/** Send a message. The promise gives null once it has been carried out, or else the reason why not. */
export function request(message) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.resolve(NOT_CONNECTED);
  const ref = ++lastRef;
  socket.send(JSON.stringify({ ...message, ref }));
  return new Promise((settle) => awaited.set(ref, settle));
}

/** Send a user's command, and tell them if it fails. */
export async function command(type, details = {}) {
  const error = await request({ type, ...details });
  if (error) showRefusal(error);
  return !error;
}

export function showRefusal(why) {
  update({ heard: null });
  reply(why, "error");
  cue("failed");
}

export function sendAudio(samples) {
  if (socket.readyState !== WebSocket.OPEN) return;
  if (socket.bufferedAmount > MAX_UNSENT_BYTES) lose();
  else socket.send(samples);
}
