"""`ownwords show`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from rich.table import Table

from ownwords.assistant import Assistant
from ownwords.assistant.review import Review
from ownwords.cli.console import counted, out, print_json, table, track
from ownwords.cli.options import JsonOption, ProfileArgument
from ownwords.personal.interface import Lexicon
from ownwords.profile import Profile

SHOWN = 10
"""Rows or names in a list that may be long. JSON has them all."""


def show(profile: ProfileArgument, as_json: JsonOption = False) -> None:
    """Show the words and the grammar that are learnt, how reliable they are, and what to demonstrate next."""
    with Profile(profile, create=False) as opened, Assistant(opened, progress=track) as assistant:
        lexicon, review, choices = assistant.lexicon(), assistant.review(), assistant.choices
        devices, count = [device.name for device in opened.devices()], len(opened.demonstrations())
    if as_json:
        about = {
            "model": choices.model,
            "learner": choices.learner,
            "devices": devices,
            "demonstrations": count,
        }
        learnt = {
            "words": list(map(asdict, lexicon.words)),
            "phrasings": list(map(asdict, lexicon.phrasings)),
        }
        print_json(about | learnt | asdict(review))
        return
    out.print(f"{counted(count, 'demonstration')}; devices: {', '.join(devices) or 'none'}")
    out.print(f"Model: {choices.model}; learner: {choices.learner}\n")
    for rows in (_commands(review), _words(lexicon, review), _grammar(lexicon), *_advice(review)):
        if rows.row_count:
            out.print(rows)
    for ids, remark in (
        (review.doubtful, "Perhaps mislabelled"),
        (review.unused, "Kept, but fitting no device"),
    ):
        if ids:
            out.print(f"{remark}: demonstrations {', '.join(map(str, ids))}")


def _standing(demonstrations: int, reliability: float | None, needs_more: bool) -> tuple[str, str, str]:
    return str(demonstrations), "" if reliability is None else f"{reliability:.0%}", "needs more" * needs_more


def _commands(review: Review) -> Table:
    rows = table("Frame", "Demonstrations", "Understood", "", title="Commands")
    for command in review.commands:
        rows.add_row(
            command.frame, *_standing(command.demonstrations, command.reliability, command.needs_more)
        )
    return rows


def _words(lexicon: Lexicon, review: Review) -> Table:
    rows = table("Type", "Meaning", "Said", "Understood", "", title="Words")
    standing = {(value.kind, value.value): value for value in review.values}
    for word in lexicon.words:
        if word.kind is not None:
            values = [standing[word.kind, value] for value in word.values if (word.kind, value) in standing]
            reliability = min((v.reliability for v in values if v.reliability is not None), default=None)
            marks = _standing(len(word.takes), reliability, any(value.needs_more for value in values))
            rows.add_row(word.kind, " or ".join(word.values), *marks)
        else:
            rows.add_row("a command", " ".join([str(word.frame), *word.values]), str(len(word.takes)))
    return rows


def _grammar(lexicon: Lexicon) -> Table:
    rows = table("Frame", "Order of slots", "Used", title="Induced grammar")
    for phrasing in sorted(lexicon.phrasings, key=lambda phrasing: (phrasing.frame, -phrasing.count)):
        if phrasing.slots:
            rows.add_row(
                phrasing.frame, " ".join(f"<{slot}>" for slot in phrasing.slots), str(phrasing.count)
            )
    return rows


def _advice(review: Review) -> Iterator[Table]:
    untaught = defaultdict(list)
    for value in review.values:
        if not value.demonstrations:
            untaught[value.kind].append(value.value)
    rows = table("Type", "Values", title="Not taught yet")
    for kind, values in untaught.items():
        rows.add_row(
            kind, ", ".join(values[:SHOWN]) + f" and {len(values) - SHOWN} more" * (len(values) > SHOWN)
        )
    yield rows
    rows = table("This", "And this", "Times", title="Easily confused")
    for confusion in review.confusions[:SHOWN]:
        rows.add_row(str(confusion.first), str(confusion.second), str(confusion.count))
    yield rows
    rows = table("Action", "Why", title="Demonstrate next")
    for suggestion in review.suggestions:
        rows.add_row(str(suggestion.frame), suggestion.reason)
    yield rows
