"""What the page shows about the profile and the devices, in people's words, as JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import permutations
from statistics import fmean
from typing import Any

from ownwords.assistant.live import Session
from ownwords.assistant.review import Review
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.documents import frame_to_data
from ownwords.frames.naming import plain_frame
from ownwords.grammar import Addition
from ownwords.locale import msg
from ownwords.personal.interface import LearntWord, Phrasing
from ownwords.profile import StoredWord

TAKES_TO_PLAY, RIVALS = 3, 3


def my_words(session: Session) -> dict[str, Any]:
    assistant = session.assistant
    schema, lexicon, review = assistant.schema, assistant.lexicon(), assistant.review()
    recordings = sorted(assistant.demonstrations(), key=lambda stored: -stored.id)
    actions = {stored.id: stored.frame for stored in recordings}
    labels = {frame: session.describe(frame) for frame in set(actions.values())}
    doubtful, unused = set(review.doubtful), set(review.unused)
    words = (_word(session, word, actions, review, schema) for word in lexicon.words)
    return {
        "error": assistant.learning_error,
        "commands": [
            {
                "action": _shown(session, each.action),
                "label": session.describe(each.action),
                "demonstrations": each.demonstrations,
                "reliability": each.reliability,
                "needs_more": each.needs_more,
                "rivals": _few(map(session.describe, each.rivals)),
            }
            for each in review.actions
        ],
        "words": [word for word in words if word],
        "phrasings": [
            _phrasing(session, each) for each in lexicon.phrasings if schema.frames.get(each.frame)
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
                "label": device.name_of_frame(frame),
                "slots": [
                    {"name": slot, "label": device.name_of_slot(slot), "values": values[kind]}
                    for slot, kind in slots.items()
                ],
            }
            for frame, slots in schema.frames.items()
        ]
    }


def _shown(session: Session, action: Frame) -> dict[str, Any]:
    return {"device": session.assistant.profile.device_of(action), **frame_to_data(plain_frame(action))}


def _few(labels: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(labels))[:RIVALS]


def _word(
    session: Session, word: LearntWord, actions: Mapping[int, Frame], review: Review, schema: Schema
) -> dict[str, Any] | None:
    """The model may be a moment behind the profile, so takes of deleted recordings are left out.

    More of a word is taught with the action that it was most often said for.
    """
    if not (takes := sorted((take for take in word.takes if take.key in actions), key=lambda t: -t.key)):
        return None
    (action, _), *others = Counter(actions[take.key] for take in takes).most_common()
    scores: list[float | None]
    if word.kind is not None:
        label: str = msg("{names:or}", names=[session.name_of(word.kind, value) for value in word.values])
        scores = [v.reliability for v in review.values if v.kind == word.kind and v.value in word.values]
        rivals = _rivals_of_value(session, word, review, schema)
    else:
        whole = bool(word.values) or not others
        label = session.describe(action if whole else Frame(word.frame)) if word.frame else msg("filler")
        meant = [a for a in review.actions if (a.action == action if whole else a.action.name == word.frame)]
        scores = [each.reliability for each in meant]
        rivals = [session.describe(rival) for each in meant for rival in each.rivals if whole]
    judged = [score for score in scores if score is not None]
    return {
        "label": label,
        "action": _shown(session, action),
        "reliability": fmean(judged) if judged else None,
        "rivals": _few(rivals),
        "count": len(takes),
        "takes": [
            {"id": take.key, "start": float(take.word.start), "end": float(take.word.end)}
            for take in takes[:TAKES_TO_PLAY]
        ],
    }


def _rivals_of_value(session: Session, word: LearntWord, review: Review, schema: Schema) -> list[str]:
    pairs = [pair for each in review.confusions for pair in permutations((each.first, each.second))]
    return [
        session.name_of(str(word.kind), other.slots[slot])
        for own, other in pairs
        for slot, value in own.slots.items()
        if own.name == other.name and slot in other.slots
        if value in word.values and schema.frames.get(own.name, {}).get(slot) == word.kind
    ]


def _phrasing(session: Session, phrasing: Phrasing) -> dict[str, Any]:
    device = session.devices.get(session.assistant.profile.device_of(Frame(phrasing.frame)) or "")
    return {
        "label": session.describe(Frame(phrasing.frame)),
        "slots": [device.name_of_slot(slot) if device else slot for slot in phrasing.slots],
        "count": phrasing.count,
    }


def _meaning(session: Session, word: StoredWord) -> str:
    addition = Addition.from_json(word.meaning)
    if addition.frame is not None:
        return msg("Means: {label}", label=session.describe(addition.frame))
    if addition.means == "":
        return msg("Is passed over")
    return msg("Means “{text}”", text=addition.means or addition.value or addition.phrase)
