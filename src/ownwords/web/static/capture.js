// Runs on the audio thread: gathers the microphone's samples into short blocks for the page to send.

const BLOCK_SECONDS = 0.04;

class Capture extends AudioWorkletProcessor {
  block = new Float32Array(Math.round(sampleRate * BLOCK_SECONDS));
  filled = 0;
  started = false;

  process([[samples = []]]) {
    for (const sample of samples) {
      // A microphone gives pure zeros while it starts. After those, the room's own hush would seem a sound.
      this.started ||= sample !== 0;
      if (!this.started) continue;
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
