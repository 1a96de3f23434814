"""The dialogue's sentences."""

from collections.abc import Sequence

from ownwords.dialogue.state import Done, Question
from ownwords.locale import Message, msg, plural, sentences

NOT_UNDERSTOOD = msg("I did not understand that.")
NOTHING_TO_CONFIRM = msg("There is nothing to confirm.")
YES_OR_NO = msg("I am not sure whether that was yes or no. Please say it again.")
OTHERS_TALKING = msg("Others are talking, so please press the switch and say it again.")
OTHER_TALK = msg("There may have been other talk in that.")
OTHER_VOICE = msg("That did not sound like your voice.")


def unknown(words: Sequence[str]) -> str:
    return plural(
        "I don't know the word “{words}”.",
        "I don't know the words “{words}”.",
        len(words),
        words=" ".join(words),
    )


def sounds_like(label: str) -> str:
    return msg("That sounded like “{label}”.", label=label)


def prompt(label: str, again: bool = False) -> str:
    return (
        msg("Once more: {label}", label=label) if again else msg("Say your words for: {label}", label=label)
    )


def guess(label: str) -> str:
    return msg("Did you mean: {label}?", label=label)


def sure(label: str) -> str:
    return msg("{label}: are you sure?", label=label)


def learn(label: str) -> str:
    return msg("Shall I learn what I just heard as: {label}?", label=label)


def learnt(label: str) -> str:
    return msg("Learnt your words for: {label}", label=label)


def undoing(done: Done) -> str:
    """What undo would do."""
    if done.reversible:
        return done.undo_label or msg("Undo “{label}”", label=done.action.label)
    return msg("Forget your words for “{label}”", label=done.action.label)


def question(asked: Question) -> str:
    """It names the first option, which is the one that a spoken yes takes."""
    label = asked.choices[0].action.label
    label = label if isinstance(label, Message) else label.rstrip(".?")
    match asked.kind:
        case "risky" if len(asked.choices) > 1:
            return sentences(sure(label), msg("Say “always” and I will not ask again."))
        case "risky" | "undo":
            return sure(label)
        case "teach" if asked.words:
            offer = msg("Shall I learn “{words}” as: {label}?", words=" ".join(asked.words), label=label)
            return sentences(asked.warning, offer)
        case "teach":
            return sentences(asked.warning, learn(label))
        case _:
            named = unknown(asked.words) if asked.words and not asked.refused else ""
            return sentences(named, guess(label))
