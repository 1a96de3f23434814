// Runs on the audio thread: gathers the microphone's samples into short blocks for the page to send.

const BLOCK_SECONDS = 0.04;
/** A microphone starts with zeros and then stutters. After such gaps, the room's own hush would seem a sound. */
const SETTLING_SECONDS = 0.3;

class Capture extends AudioWorkletProcessor {
  block = new Float32Array(Math.round(sampleRate * BLOCK_SECONDS));
  filled = 0;
  settledAt = null;

  process([[samples = []]]) {
    if (samples.length) this.settledAt ??= currentTime + SETTLING_SECONDS;
    if (currentTime < this.settledAt) return true;
    for (const sample of samples) {
      this.block[this.filled++] = sample;
      if (this.filled === this.block.length) {
        this.port.postMessage(this.block);
        this.filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
