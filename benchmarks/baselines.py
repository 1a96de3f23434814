"""Other recognisers, run in an environment of their own so that ownwords never depends on PyTorch."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ownwords.frames import Samples

HOME = user_cache_path("ownwords") / "baselines"
PACKAGES = ["faster-whisper", "local-wake", "pocketsphinx", "transformers", "torch"]
"""The last two are only for CTranslate2's converter."""

_TRANSCRIBE = """
import json, os, sys, time
import numpy as np
from faster_whisper import WhisperModel

folder, file, language = sys.argv[1:]
threads = int(os.environ.get("OWNWORDS_THREADS") or os.cpu_count())
model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=threads)
clips = list(np.load(file).values())
for clip in [clips[0], *clips]:
    start = time.perf_counter()
    parts, _ = model.transcribe(clip, language=language, beam_size=1, temperature=0, without_timestamps=True)
    print(json.dumps(["".join(part.text for part in parts).strip(), time.perf_counter() - start]))
"""


@dataclass(frozen=True)
class Transcript:
    text: str
    seconds: float


def python() -> Path:
    """The environment's interpreter. The first call installs the baselines and converts Whisper base."""
    scripts = HOME / "env" / ("Scripts" if os.name == "nt" else "bin")
    if not (ready := HOME / "ready").exists() or ready.read_text() != " ".join(PACKAGES):
        print(f"Setting up the baselines in {HOME}", file=sys.stderr)
        venv.create(HOME / "env", with_pip=True)
        subprocess.run(
            [scripts / "python", "-m", "pip", "install", "-q", "--no-compile", *PACKAGES], check=True
        )
        convert = [scripts / "ct2-transformers-converter", "--model", "openai/whisper-base", "--force"]
        options = ["--quantization", "int8", "--copy_files", "tokenizer.json", "preprocessor_config.json"]
        subprocess.run(
            [*convert, "--output_dir", HOME / "base-int8", *options], check=True, stdout=sys.stderr
        )
        ready.write_text(" ".join(PACKAGES))
    return scripts / "python"


def faster_whisper(clips: Sequence[Samples], language: str = "en") -> list[Transcript]:
    """faster-whisper base, int8 and greedy, told the language, and timed after one clip to warm it up."""
    with tempfile.TemporaryDirectory() as scratch:
        np.savez(file := Path(scratch) / "clips.npz", *clips)
        command = [python(), "-c", _TRANSCRIBE, HOME / "base-int8", file, language]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return [Transcript(*json.loads(line)) for line in lines[1:]]
