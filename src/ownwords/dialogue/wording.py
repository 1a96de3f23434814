"""The dialogue's sentences."""

from collections.abc import Sequence

from ownwords.dialogue.state import Done, Question

NOT_UNDERSTOOD = "I did not understand that."
NOTHING_TO_CONFIRM = "There is nothing to confirm."
YES_OR_NO = "I am not sure whether that was yes or no. Please say it again."
OTHERS_TALKING = "Others are talking, so please press the switch and say it again."
OTHER_TALK = "There may have been other talk in that."
OTHER_VOICE = "That did not sound like your voice."


def unknown(words: Sequence[str]) -> str:
    return f"I don't know the word{'s' * (len(words) > 1)} “{' '.join(words)}”."


def sounds_like(label: str) -> str:
    return f"That sounded like “{label}”."


def undoing(done: Done) -> str:
    """What undo would do."""
    if done.reversible:
        return done.undo_label or f"Undo “{done.action.label}”"
    return f"Forget your words for “{done.action.label}”"


def question(asked: Question) -> str:
    """It names the first option, which is the one that a spoken yes takes."""
    label = asked.choices[0].action.label.rstrip(".?")
    match asked.kind:
        case "risky" if len(asked.choices) > 1:
            return f"{label}: are you sure? Say “always” and I will not ask again."
        case "risky" | "undo":
            return f"{label}: are you sure?"
        case "teach":
            what = f"“{' '.join(asked.words)}”" if asked.words else "what I just heard"
            return f"{asked.warning} Shall I learn {what} as: {label}?".lstrip()
        case _:
            named = unknown(asked.words) if asked.words and not asked.refused else ""
            return f"{named} Did you mean: {label}?".lstrip()
