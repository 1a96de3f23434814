"""The grammar as an automaton over letters, built only where the search goes.

A state is a `Term`: the language of what may still follow. Reading a letter takes its Brzozowski
derivative. Terms are shared and remember their derivatives, so a list of names is stepped through once
however many templates use it, and no sentence is ever enumerated.

The automaton answers "could this text begin a command?". It errs towards yes (any digits may be in
range); the parser has the last word.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from ownwords.grammar.patterns import AnyOrder, Choice, Pattern, Range, Series, Template, Text, Values
from ownwords.grammar.rewrites import Rewrites
from ownwords.grammar.spelling import kind, letters

ANY = "*"
"""Among a term's `first` letters, this stands for all of them."""
DIGITS = frozenset("0123456789")
MAX_STATES = 25_000
"""States remembered before the automaton starts afresh, which keeps a long-running server's memory flat."""


@dataclass(eq=False, slots=True)
class Term:
    """`first` holds the letters that can come next, and the number of each template that can end here."""

    first: frozenset[str | int]
    optional: bool
    derive: Callable[[str], Term]
    options: frozenset[Term] | None = None
    after: dict[str, Term] = field(default_factory=dict)
    rest: Term | None = None
    """What is left if an optional beginning is not said."""

    def may_begin_with(self, letter: str) -> bool:
        return letter in self.first or ANY in self.first

    def step(self, letter: str) -> Term:
        if not self.may_begin_with(letter):
            return DEAD
        if (following := self.after.get(letter)) is None:
            # Each derivative needs that of the rest. Taken from the far end, they do not recurse.
            run = [self]
            while (rest := run[-1].rest) and letter not in rest.after and rest.may_begin_with(letter):
                run.append(rest)
            for term in reversed(run):
                term.after[letter] = term.derive(letter)
            following = self.after[letter]
        return following

    def read(self, text: str) -> Term:
        term = self
        for letter in text:
            if (term := term.step(letter)) is DEAD:
                break
        return term

    @property
    def ends(self) -> list[int]:
        return sorted(item for item in self.first if isinstance(item, int))


DEAD: Term = Term(frozenset(), False, lambda _: DEAD, frozenset())
DONE: Term = Term(frozenset(), True, lambda _: DEAD)
_ANYTHING: Term = Term(frozenset(ANY), True, lambda _: _ANYTHING)
_SOMETHING = Term(frozenset(ANY), False, lambda _: _ANYTHING)


class _Terms:
    """Makes each distinct term once."""

    def __init__(self, wildcards: bool) -> None:
        self._wildcards = wildcards
        self.made: dict[Hashable, Term] = {}

    def of(self, pattern: Pattern | Values) -> Term:
        if (term := self.made.get(pattern)) is None:
            term = self.made[pattern] = self._translate(pattern)
        return term

    def _translate(self, pattern: Pattern | Values) -> Term:
        if isinstance(pattern, Text):
            return self._texts(frozenset([_spelling(pattern)]))
        if isinstance(pattern, Series):
            term = DONE
            for item in reversed(pattern.items):
                term = self.chain(self.of(item), term)
            return term
        if isinstance(pattern, Choice):
            return self.union(map(self.of, pattern.items))
        if isinstance(pattern, AnyOrder):
            return self._any_order(tuple(map(self.of, pattern.items)))
        if isinstance(pattern, Values):
            values = [entry.pattern for entry in pattern.entries]
            plain = self._texts(frozenset(_spelling(value) for value in values if isinstance(value, Text)))
            return self.union([plain, *(self.of(value) for value in values if not isinstance(value, Text))])
        if isinstance(source := pattern.source, Values):
            return self.of(source)
        if isinstance(source, Range):
            longest = len(str(max(-source.start, source.stop))) + (source.parts > 1)
            return self._digits(longest, optional=False)
        return _SOMETHING if self._wildcards else DEAD

    def _texts(self, texts: frozenset[str]) -> Term:
        """Any one of them. They form a trie, so a letter costs one term however many names go on with it."""
        if not any(texts):
            return DONE if texts else DEAD
        if (term := self.made.get(texts)) is None:
            term = self.made[texts] = Term(
                frozenset(text[0] for text in texts if text),
                "" in texts,
                lambda letter: self._texts(frozenset(text[1:] for text in texts if text[:1] == letter)),
            )
        return term

    def _digits(self, most: int, optional: bool) -> Term:
        if not most:
            return DONE
        term = Term(DIGITS, optional, lambda _: self._digits(most - 1, optional=True))
        return self.made.setdefault((most, optional), term)

    def chain(self, head: Term, tail: Term) -> Term:
        if head is DEAD or tail is DEAD:
            return DEAD
        if head is DONE or tail is DONE:
            return tail if head is DONE else head
        if (term := self.made.get((head, tail))) is None:

            def derive(letter: str) -> Term:
                inside = self.chain(head.step(letter), tail)
                return self.union((inside, tail.step(letter))) if head.optional else inside

            first = head.first | tail.first if head.optional else head.first
            rest = tail if head.optional else None
            term = self.made[head, tail] = Term(first, head.optional and tail.optional, derive, rest=rest)
        return term

    def union(self, terms: Iterable[Term]) -> Term:
        options = frozenset(o for term in terms for o in ((term,) if term.options is None else term.options))
        if len(options) < 2:
            return next(iter(options), DEAD)
        if (term := self.made.get(options)) is None:
            term = self.made[options] = Term(
                frozenset().union(*(option.first for option in options)),
                any(option.optional for option in options),
                lambda letter: self.union([option.step(letter) for option in options]),
                options,
            )
        return term

    def _any_order(self, parts: tuple[Term, ...]) -> Term:
        if len(parts) == 1 or DEAD in parts:
            return DEAD if DEAD in parts else parts[0]

        def derive(letter: str) -> Term:
            return self.union(
                self.chain(begun, self._any_order(parts[:index] + parts[index + 1 :]))
                for index, part in enumerate(parts)
                if (begun := part.step(letter)) is not DEAD
            )

        first = frozenset().union(*(part.first for part in parts))
        return self.made.setdefault(("any order", parts), Term(first, all(p.optional for p in parts), derive))


def _spelling(text: Text) -> str:
    return letters("".join(text.words))


@dataclass(eq=False, slots=True)
class Cursor:
    """A place in the automaton, with rewrites allowed.

    `pending` holds each phrase that is partly read, with the term at which it began. `at_gap` says
    that a new word starts here, and so a phrase may.
    """

    automaton: Automaton
    term: Term
    pending: frozenset[tuple[str, Term]]
    at_gap: bool
    after: dict[str, Cursor | None] = field(default_factory=dict)

    def read(self, text: str) -> Cursor | None:
        """Go on by letters and spaces, or return None if no command does."""
        cursor: Cursor | None = self
        for letter in text:
            if cursor is None:
                break
            if letter not in cursor.after:
                cursor.after[letter] = self.automaton.step(cursor, letter)
            cursor = cursor.after[letter]
        return cursor

    @property
    def accepts(self) -> bool:
        return any(isinstance(item, int) for item in self.term.first)

    @property
    def next_letters(self) -> set[str]:
        """Every letter that might come next, and ANY in a wildcard."""
        begun = {letter for phrase, _ in self.pending for letter in self.automaton.next_in_phrase[phrase]}
        own = {item for item in self.term.first if isinstance(item, str)}
        return own | begun | self.automaton.next_in_phrase.get("", set())


class Automaton:
    """Without `wildcards`, the templates that need one are left out."""

    def __init__(self, templates: Sequence[Template], rewrites: Rewrites, *, wildcards: bool) -> None:
        self._templates = templates
        self._wildcards = wildcards
        self._whole: dict[str, set[str]] = {}
        self._longer: dict[str, set[str]] = {}
        self.next_in_phrase: dict[str, set[str]] = {}
        for phrase, meaning in rewrites.by_letters():
            self._whole.setdefault(phrase, set()).add(meaning)
            for length, letter in enumerate(phrase):
                self._longer.setdefault(phrase[:length], set()).add(meaning)
                self.next_in_phrase.setdefault(phrase[:length], set()).add(letter)
        self._begin()

    def _begin(self) -> None:
        terms = self._terms = _Terms(self._wildcards)
        self._cursors: dict[Hashable, Cursor] = {}
        whole = terms.union(
            terms.chain(terms.of(template.pattern), Term(frozenset({number}), False, lambda _: DEAD))
            for number, template in enumerate(self._templates)
        )
        self._start = Cursor(self, whole, frozenset(), at_gap=True)
        self._limit = len(terms.made) + MAX_STATES

    @property
    def start(self) -> Cursor:
        if len(self._terms.made) + len(self._cursors) > self._limit:
            self._begin()
        return self._start

    def step(self, cursor: Cursor, letter: str) -> Cursor | None:
        if letter == " ":
            return self._cursor(cursor.term, cursor.pending, at_gap=True)
        stands_alone = kind(letter) != "l"
        terms, pending = [cursor.term.step(letter)], set()
        fresh = [("", cursor.term)] if cursor.at_gap or stands_alone else []
        for read, origin in (*cursor.pending, *fresh):
            phrase = read + letter
            terms += [origin.read(meaning) for meaning in self._whole.get(phrase, ())]
            if any(origin.read(meaning) is not DEAD for meaning in self._longer.get(phrase, ())):
                pending.add((phrase, origin))
        term = self._terms.union(terms)
        return self._cursor(term, frozenset(pending), stands_alone) if pending or term is not DEAD else None

    def _cursor(self, term: Term, pending: frozenset[tuple[str, Term]], at_gap: bool) -> Cursor:
        return self._cursors.setdefault((term, pending, at_gap), Cursor(self, term, pending, at_gap))
