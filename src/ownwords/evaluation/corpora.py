"""Reading a corpus in any of its forms: a manifest, a folder of recordings, or a Kaldi directory."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ownwords.assistant.manifest import entry_of, read_lines
from ownwords.evaluation.folders import LAYOUT, read_folder
from ownwords.evaluation.kaldi import RECORDINGS, read_kaldi
from ownwords.evaluation.notes import Notes
from ownwords.evaluation.truth import Truth
from ownwords.frames import OwnwordsError, Schema
from ownwords.frames.meaning import some_of
from ownwords.frames.tables import Record

KEYS = (*Notes.model_fields, "word")
"""Those that scoring reads, beside a manifest's own. A `word` stands for a frame with no slots."""


def read_truths(path: Path, device: Schema | None = None, layout: str = LAYOUT) -> Sequence[Truth]:
    """Any missing recording is found now, rather than after minutes of work."""
    lines: Iterable[Record]
    if not path.is_dir():
        lines, folder = read_lines(path, [device] if device else [], KEYS), path.parent
    else:
        lines, folder = read_kaldi(path) if (path / RECORDINGS).exists() else read_folder(path, layout), path
    truths = []
    for place, data in lines:
        labelled = {"frame": data["word"]} | data if "word" in data else data
        truths.append(truth := Truth(entry_of(place, labelled, folder), Notes.of(place, labelled)))
        if not truth.entry.audio.is_file():
            raise place.error(f"there is no recording {truth.entry.audio}")
        if truth.action and (extra := (truth.notes.spoken or {}).keys() - truth.action.slots.keys()):
            raise place.error(f'"spoken" has the slot {min(extra)!r}, which "slots" lacks')
    if not truths:
        raise OwnwordsError(f"{path}: has no clips")
    return truths


def read_speaker_columns(path: Path) -> dict[str, Notes]:
    """A table with a row for each `speaker`, and columns such as severity."""
    speakers: dict[str, Notes] = {}
    for place, data in read_lines(path, keys=["speaker"]):
        if (notes := Notes.of(place, data)).speaker is None:
            raise place.error(f'the row must name its "speaker" (the columns are {some_of(data)})')
        if speakers.setdefault(notes.speaker, notes) is not notes:
            raise place.error(f"the speaker {notes.speaker!r} is given twice")
    return speakers
