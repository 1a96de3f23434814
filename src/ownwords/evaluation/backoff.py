"""The back-off paper's experiment: how well the words that a grammar lacks are named, by threshold."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ownwords.assistant.progress import Progress, quietly
from ownwords.evaluation.metrics import percent, rate, word_errors
from ownwords.evaluation.truth import Truth
from ownwords.frames import Candidates, OwnwordsError, Reading
from ownwords.grammar import Evidence, Grammar, GrammarRecognizer, Thresholds, split_words
from ownwords.whisper import Whisper

WORD_THRESHOLDS = (0.3, 0.5, 0.7, 0.9)
"""Four, as in the paper. Its 30 to 60 are on one vendor's scale; ours are probabilities."""
TITLES = {
    "true_positives": "true pos.",
    "false_positives": "false pos.",
    "omissions_included": "omitted, included",
    "omissions_total": "omitted, total",
    "precision": "precision %",
    "recall": "recall %",
    "total_recall": "total recall %",
}


@dataclass(frozen=True)
class Decoded:
    """One clip, decoded once for every threshold.

    `lacking` counts the words said that the grammar lacks. `reread` is what the back-off's transcript means.
    """

    truth: Truth
    evidence: Evidence
    lacking: Counter[str]
    reread: tuple[Reading, ...]


@dataclass(frozen=True)
class Table:
    """One of the paper's tables 1 to 4. Included clips are those that the grammar was unsure of."""

    thresholds: Thresholds
    true_positives: int
    false_positives: int
    omissions_included: int
    omissions_total: int

    def figures(self) -> dict[str, float | None]:
        right = self.true_positives
        return {name: count for name, count in vars(self).items() if isinstance(count, int)} | {
            "precision": percent(right, right + self.false_positives),
            "recall": percent(right, right + self.omissions_included),
            "total_recall": percent(right, right + self.omissions_total),
        }

    def to_json(self) -> dict[str, object]:
        return {"thresholds": asdict(self.thresholds), **self.figures()}


def decode(
    truths: Sequence[Truth],
    whisper: Whisper,
    grammar: Grammar,
    texts: Sequence[str] = (),
    progress: Progress = quietly,
) -> list[Decoded]:
    recognizer, decoded = GrammarRecognizer(whisper, grammar, texts), []
    for truth in progress(truths, "Recognising"):
        candidates = None if truth.entry.candidates is None else Candidates(truth.entry.candidates)
        evidence = recognizer.analyse(whisper.hear(truth.samples()), candidates)
        lacking = Counter(word for word in _said(truth) if not grammar.knows(word))
        transcript = " ".join(word.text for word in evidence.transcript)
        decoded.append(Decoded(truth, evidence, lacking, grammar.read(transcript, candidates).readings))
    return decoded


def tabulate(decoded: Sequence[Decoded], thresholds: Thresholds) -> Table:
    """A word named more often than it was said is a false positive for each extra time."""
    right = wrong = missed = missed_in_all = 0
    for clip in decoded:
        unknown = clip.evidence.hearing(thresholds).unknown_words
        named = Counter(part for word in unknown for part in split_words(word.text))
        right += (named & clip.lacking).total()
        wrong += (named - clip.lacking).total()
        missed_in_all += (omitted := (clip.lacking - named).total())
        if named or clip.evidence.confidence < thresholds.grammar:
            missed += omitted
    return Table(thresholds, right, wrong, missed, missed_in_all)


def error_rates(decoded: Sequence[Decoded]) -> dict[str, dict[str, float | None]]:
    """For each recogniser alone, with nothing refused: its word error rate and its semantic error rate."""
    commands = [clip for clip in decoded if clip.truth.is_command]
    outputs = {
        "grammar": [(c.evidence.grammar_text or "", c.evidence.readings) for c in commands],
        "back-off": [(" ".join(word.text for word in c.evidence.transcript), c.reread) for c in commands],
    }
    rates = {}
    for name, heard in outputs.items():
        pairs = [(clip.truth, *output) for clip, output in zip(commands, heard, strict=True)]
        texts = [(_said(truth), split_words(text)) for truth, text, _ in pairs if truth.notes.text]
        rates[name] = {
            "word_error_rate": percent(sum(word_errors(*t) for t in texts), sum(len(t[0]) for t in texts)),
            "semantic_error_rate": rate(
                not any(truth.means(best.frame) for best in readings[:1]) for truth, _, readings in pairs
            ),
        }
    return rates


def without_words(document: Mapping[str, Any], words: Collection[str]) -> dict[str, Any]:
    """A valid hassil document less the list values that have any of `words`, which people go on saying."""
    removed, met = {part for word in words for part in split_words(word)}, set[str]()
    lists = dict(document.get("lists") or {})
    for name, entry in lists.items():
        if "values" in entry:
            spoken = [(v, v["in"] if isinstance(v, Mapping) else v) for v in entry["values"]]
            found = [(value, removed & set(split_words(text))) for value, text in spoken]
            lists[name] = {**entry, "values": [value for value, hits in found if not hits]}
            met.update(*(hits for _, hits in found))
    if absent := removed - met:
        raise OwnwordsError(f"no list of the grammar has the word {min(absent)!r}")
    return {**document, "lists": lists}


def _said(truth: Truth) -> list[str]:
    """The transcript's words. Where there is none, the slots' values are the only words known to be said."""
    action = truth.oracle_action
    return split_words(truth.notes.text or " ".join(action.slots.values() if action else ()))
