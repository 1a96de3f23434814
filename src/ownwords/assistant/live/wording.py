"""The sentences that the page and a voice satellite both use."""

from collections.abc import Sequence

NOT_UNDERSTOOD = "I did not understand that."


def unknown(words: Sequence[str]) -> str:
    return f"I don't know the word{'s' * (len(words) > 1)} “{' '.join(words)}”."


def did_you_mean(label: str, words: Sequence[str] = ()) -> str:
    question = f"Did you mean: {label.rstrip('.?')}?"
    return f"{unknown(words)} {question}" if words else question


def really(label: str) -> str:
    return f"{label.rstrip('.?')}: are you sure?"
