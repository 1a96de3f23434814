"""What the page shows about the profile and the devices, in people's words, as JSON."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any, TypeAlias

from ownwords.assistant.live import Session
from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.documents import frame_to_data
from ownwords.grammar import Addition
from ownwords.personal.interface import LearntWord
from ownwords.profile import StoredWord

TAKES_TO_PLAY = 3

_Label: TypeAlias = tuple[str | None, str | None]
"""A type and one of its values, or else None and a frame."""


def my_words(session: Session) -> dict[str, Any]:
    assistant = session.assistant
    schema, lexicon, review = assistant.schema, assistant.lexicon(), assistant.review()
    recordings = sorted(assistant.demonstrations(), key=lambda stored: -stored.id)
    labels = {frame: session.describe(frame) for frame in {stored.frame for stored in recordings}}
    kept, doubtful, unused = {stored.id for stored in recordings}, set(review.doubtful), set(review.unused)
    standings: dict[_Label, float | None] = {(None, each.frame): each.reliability for each in review.commands}
    standings |= {(each.kind, each.value): each.reliability for each in review.values}
    words = (_word(session, word, kept, standings) for word in lexicon.words)
    return {
        "error": assistant.learning_error,
        "commands": [
            {
                "frame": command.frame,
                "label": session.describe(Frame(command.frame)),
                "demonstrations": command.demonstrations,
                "reliability": command.reliability,
                "needs_more": command.needs_more,
                "action": None if schema.frames.get(command.frame) else frame_to_data(Frame(command.frame)),
            }
            for command in review.commands
            if command.demonstrations
        ],
        "confusions": [
            {
                "first": session.describe(pair.first),
                "second": session.describe(pair.second),
                "count": pair.count,
            }
            for pair in review.confusions
        ],
        "words": [word for word in words if word["count"]],
        "phrasings": [
            {
                "label": session.describe(Frame(phrasing.frame)),
                "slots": phrasing.slots,
                "count": phrasing.count,
            }
            for phrasing in lexicon.phrasings
            if schema.frames.get(phrasing.frame)
        ],
        "written": [
            {
                "id": word.id,
                "text": word.text,
                "meaning": _meaning(session, word),
                "confirmed": word.confirmed,
            }
            for word in assistant.words()
        ],
        "recordings": [
            {
                "id": stored.id,
                "label": labels[stored.frame],
                "created": stored.created.isoformat(),
                "seconds": stored.seconds,
                "doubtful": stored.id in doubtful,
                "unused": stored.id in unused,
            }
            for stored in recordings
        ],
    }


def commands_of(session: Session, name: str) -> dict[str, Any]:
    """A device's frames and their slots' values, from which the page makes its controls."""
    if (device := session.devices.get(name)) is None:
        raise OwnwordsError(f"there is no device called {name!r}")
    schema = device.schema
    values = {
        kind: [{"value": value, "label": device.name_of(kind, value)} for value in listed]
        for kind, listed in schema.types.items()
    }
    return {
        "commands": [
            {
                "device": name,
                "frame": frame,
                "slots": [{"name": slot, "values": values[kind]} for slot, kind in slots.items()],
            }
            for frame, slots in schema.frames.items()
        ]
    }


def _word(
    session: Session, word: LearntWord, kept: set[int], standings: Mapping[_Label, float | None]
) -> dict[str, Any]:
    """The model may be a moment behind the profile, so takes of deleted recordings are left out."""
    takes = sorted((take for take in word.takes if take.key in kept), key=lambda take: -take.key)
    if word.kind is None:
        label = session.describe(Frame(word.frame)) if word.frame else "filler"
    else:
        owner, _, kind = word.kind.partition("/")
        device = session.devices.get(owner)
        label = " or ".join(device.name_of(kind, value) if device else value for value in word.values)
    named = word.values if word.kind else (word.frame,)
    judged = [score for name in named if (score := standings.get((word.kind, name))) is not None]
    return {
        "label": label,
        "reliability": fmean(judged) if judged else None,
        "count": len(takes),
        "takes": [
            {"id": take.key, "start": float(take.word.start), "end": float(take.word.end)}
            for take in takes[:TAKES_TO_PLAY]
        ],
    }


def _meaning(session: Session, word: StoredWord) -> str:
    addition = Addition.from_json(word.meaning)
    if addition.frame is not None:
        return f"Means: {session.describe(addition.frame)}"
    if addition.means == "":
        return "Is passed over"
    return f"Means “{addition.means or addition.value or addition.phrase}”"
