"""The espeak-ng command, for a machine that lacks it: `espeak.py VOICE SPEED PITCH TEXT` prints a WAV file.

It is a program of its own because the library carries state from one sentence to the next.
"""

import ctypes
import io
import sys
import wave

import espeakng_loader

SYNCHRONOUS, RATE, PITCH, UTF8, END_PAUSE = 2, 1, 3, 1, 0x1000

voice, speed, pitch, text = sys.argv[1:]
library, blocks = espeakng_loader.load_library(), []


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
def collect(samples, count, _events):
    blocks.append(ctypes.string_at(samples, 2 * count) if samples else b"")
    return 0


rate = library.espeak_Initialize(SYNCHRONOUS, 0, espeakng_loader.get_data_path().encode(), 0)
library.espeak_SetSynthCallback(collect)
if library.espeak_SetVoiceByName(voice.encode()):
    # Not a voice's name, so a language's: the first field of espeak_VOICE is the name, the second this.
    wanted = (ctypes.c_char_p * 8)(None, voice.encode())
    if library.espeak_SetVoiceByProperties(wanted):
        sys.exit(f"no voice {voice}")
library.espeak_SetParameter(RATE, int(speed), 0)
library.espeak_SetParameter(PITCH, int(pitch), 0)
library.espeak_Synth(
    text.encode(), ctypes.c_size_t(len(text.encode()) + 1), 0, 1, 0, UTF8 | END_PAUSE, None, None
)
with wave.open(file := io.BytesIO(), "wb") as sound:
    sound.setparams((1, 2, rate, 0, "NONE", ""))
    sound.writeframes(b"".join(blocks))
sys.stdout.buffer.write(file.getvalue())
