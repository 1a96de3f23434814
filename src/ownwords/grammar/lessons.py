"""Work out what to add to a grammar, once the user has said what an unknown word or phrase meant."""

from collections.abc import Iterable, Sequence

from ownwords.frames import Frame
from ownwords.grammar.additions import Addition
from ownwords.grammar.line import HOLE, Line, Piece, Segmentation
from ownwords.grammar.parser import ChartParser, Match
from ownwords.grammar.patterns import Pattern, Series, Slot, Template, Text, Values, Wildcard, walk
from ownwords.grammar.spelling import compose, find_words, join_words


def word_lessons(repairs: Iterable[Match], meant: Frame) -> tuple[Addition, ...]:
    """What each unknown word stood for in the repair that best explains `meant`; nothing if none does."""

    def explained(match: Match) -> int:
        return len(match.frame.slots.items() & meant.slots.items())

    def agrees(match: Match) -> bool:
        return not match.line.segmentation.strays and match.frame.allows(meant)

    # Passing a word over is the smallest claim, so it wins whenever it explains as much.
    ranked = sorted(
        (match for match in repairs if match.line.segmentation.unknown and agrees(match)),
        key=lambda match: (-explained(match), match.line.letters.count(HOLE), match.cost),
    )
    lessons = _lessons(ranked[0]) if ranked else []
    if any(lesson.means == "" for lesson in lessons) and ranked[0].frame != meant:
        return ()  # the word carried a meaning that no slot accounts for
    return tuple(dict.fromkeys(lessons))


def _lessons(match: Match) -> list[Addition]:
    line, lessons = match.line, []
    left = set(line.segmentation.unknown)
    for binding in match.bindings:
        if isinstance(binding.source, Values):
            phrase = line.said(binding.start, binding.end).lower()
            lessons.append(Addition(phrase, list_name=binding.source.name, value=binding.value))
            left -= set(range(line.owners[binding.start].first, line.owners[binding.end - 1].last))
    while left:
        first = last = min(left)
        while last in left:
            left.remove(last)
            last += 1
        replaced = [b for b in match.bindings if b.source is None and line.owners[b.start].first == first]
        phrase = join_words([word.text.lower() for word in line.words[first:last]])
        lessons.append(Addition(phrase, means=join_words([binding.value or "" for binding in replaced])))
    return lessons


def phrase_template(phrase: str, frame: Frame, templates: Sequence[Template]) -> Template:
    """A whole command. Where it says one of its frame's values, any value of that list will do."""
    text = compose(phrase)
    words = find_words(text)
    pieces = tuple(Piece(word.key, index, index + 1) for index, word in enumerate(words))
    line = Line(text, words, Segmentation(pieces), None)
    kin = [template for template in templates if template.frame == frame.name]
    slots = [
        pattern
        for pattern in walk(template.pattern for template in kin)
        if isinstance(pattern, Slot) and pattern.name in frame.slots
        if not isinstance(pattern.source, Wildcard)
    ]
    parser, fixed, position = ChartParser(line), dict(frame.slots), 0
    items: list[Pattern] = []
    while position < len(line.letters):
        said = [
            (end, slot)
            for slot in slots
            for end, bindings in parser.match(slot, position)
            if end in line.word_ends.values() and end > position
            if bindings[-1].value == fixed.get(slot.name or "")
        ]
        end, slot = max(said, key=lambda way: way[0], default=(line.word_ends[position], None))
        items += [slot or Text.of(line.said(position, end)), Text.of(" ")]
        fixed.pop(slot.name or "" if slot else "", None)
        position = end
    if all(isinstance(item, Slot) for item in items[::2]):  # bare values would claim every other value too
        items, fixed = [Text.of(text)], dict(frame.slots)
    language = kin[0].language if kin else None
    return Template(frame.name, Series(tuple(items)), language=language, slots=fixed, learnt=True)
