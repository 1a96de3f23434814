"""PocketSphinx with a JSGF translation of one of our grammars, in the baselines' environment."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from benchmarks.baselines import Transcript, python
from ownwords.frames import Samples
from ownwords.grammar import Grammar, split_words
from ownwords.grammar.patterns import AnyOrder, Choice, Pattern, Series, Text, Values

_DECODE = """
import json, sys, time
import numpy as np
from pocketsphinx import Decoder

decoder = Decoder(jsgf=sys.argv[1], loglevel="FATAL")
for clip in np.load(sys.argv[2]).values():
    start = time.perf_counter()
    decoder.start_utt()
    decoder.process_raw((clip * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    print(json.dumps([decoder.hyp().hypstr if decoder.hyp() else "", time.perf_counter() - start]))
"""


def pocketsphinx(clips: Sequence[Samples], grammar: Grammar) -> list[Transcript]:
    """Its US English model with default settings."""
    body = " | ".join(_jsgf(template.pattern) for template in grammar.templates)
    with tempfile.TemporaryDirectory() as scratch:
        (rules := Path(scratch) / "g.jsgf").write_text(
            f"#JSGF V1.0;\ngrammar g;\npublic <command> = {body};\n"
        )
        np.savez(file := Path(scratch) / "clips.npz", *clips)
        command = [python(), "-c", _DECODE, rules, file]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return [Transcript(*json.loads(line)) for line in lines]


def _jsgf(pattern: Pattern) -> str:
    if isinstance(pattern, Text):
        return " ".join(split_words(pattern.written))
    if isinstance(pattern, Series):
        return " ".join(filter(None, map(_jsgf, pattern.items)))
    if isinstance(pattern, AnyOrder):
        return _jsgf(Choice(tuple(map(Series, permutations(pattern.items)))))
    if isinstance(pattern, Choice):
        options = [_jsgf(item) for item in pattern.items]
        return ("({})" if all(options) else "[{}]").format(" | ".join(filter(None, options)))
    if not isinstance(pattern.source, Values):
        raise ValueError("JSGF has no ranges or wildcards")
    return _jsgf(Choice(tuple(entry.pattern for entry in pattern.source.entries)))
