from contextlib import suppress
from random import Random

import pytest
from support.grammars import document, grammar_of

from ownwords.frames import OwnwordsError
from ownwords.grammar import Grammar

CHAIN = {f"r{n}": f"a <r{n + 1}>" for n in range(500)} | {"r500": "a"}
DOUBLING = {f"r{n}": f"<r{n + 1}> <r{n + 1}>" for n in range(25)} | {"r25": "a"}


@pytest.mark.parametrize(
    ("template", "more", "message"),
    [
        ("turn (on|off", {}, r"test.yaml: intent go, sentence 'turn \(on\|off': \( is never closed"),
        ("turn on]", {}, r"\] closes nothing"),
        ("{}", {}, "not a valid template"),
        ("<gone>", {}, "intent go.*there is no rule <gone>"),
        ("<r>", {"expansion_rules": {"r": "{gone}"}}, "rule <r>: there is no list {gone}"),
        ("go", {"expansion_rules": {"unused": "[a"}}, r"rule <unused>: \[ is never closed"),
        ("<r>", {"expansion_rules": {"r": "a [<r>]"}}, "rule <r> refers to itself"),
        ("<a>", {"expansion_rules": {"a": "<b>", "b": "<a>"}}, "rule <a>, rule <b>, .*refers to itself"),
        ("{l}", {"lists": {"l": {"values": ["x {l}"]}}}, "list {l} refers to itself"),
        ("(" * 2000 + "a" + ")" * 2000, {}, "nested deeper than the limit"),
        ("<r0>", {"expansion_rules": CHAIN}, "rule <r0>.*nested deeper than the limit"),
        ("<r0>", {"expansion_rules": DOUBLING}, r"rule <r\d+>: its sentences can be longer"),
        (f"({';'.join('abcdefghijk')})", {}, "permutation has more than"),
        ("a " * 6000, {}, "longer than the limit of 10,000 characters"),
        ("go", {"lists": {"l": {"values": ["x" * 1000] * 2001}}}, "over the limit of 2,000,000 characters"),
        ("go", {"lists": {"l": {"value": ["a"]}}}, "lists.l: there is no key 'value'; did you mean 'values'"),
        ("go", {"lists": {"l": {}}}, "lists.l: a list needs `values`"),
        ("go", {"lists": {"l": {"values": ["a"], "wildcard": True}}}, "only one of them"),
        ("go", {"lists": {"l": {"values": [{"in": "a", "output": "b"}]}}}, "did you mean 'out'"),
        ("go", {"lists": {"l": {"range": {"from": 1, "to": 9}, "step": 2}}}, "`step` does not belong here"),
        ("go", {"skip-words": ["please"]}, "did you mean 'skip_words'"),
        ({"sentences": ["go"], "Slots": {"a": "b"}}, {}, "did you mean 'slots'"),
        ({"sentences": ["go"], "requires_context": {"a": {"valeu": "b"}}}, {}, "has the key 'valeu'"),
        (
            {"sentences": ["{l}"], "excludes_context": {"Kind": "lock"}},
            {"lists": {"l": {"values": [{"in": "door", "context": {"kind": "lock"}}]}}},
            "intent go: there is no context 'Kind'; did you mean 'kind'",
        ),
        ("go", {"lists": {"l": {"values": [{"out": "a"}]}}}, "lists.l.values.0.in: Field required"),
        ("go", {"lists": {"l": {"range": {"from": 9, "to": 1}}}}, "lists.l.range: `from` is greater"),
        ("go", {"lists": {"l": {"range": {"from": "x", "to": 1}}}}, "lists.l.range.from"),
        ("go", {"language": "English"}, "language: 'English' is not a language code"),
        ("{9..1:n}", {}, "not a possible range"),
        ({"sentences": "go"}, {}, "intents.go.data.0.sentences: Input should be a valid list"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_faulty_grammar_is_refused_naming_the_place(template, more, message):
    with pytest.raises(OwnwordsError, match=message):
        grammar_of({"go": template}, **more)


@pytest.mark.parametrize("data", [None, [], "text", {}, {"language": "en"}, {"intents": {}}])
def test_something_that_is_no_grammar_is_refused(data):
    with pytest.raises(OwnwordsError, match=r"^notes\.yaml: "):
        Grammar({"notes.yaml": data})


def test_random_templates_work_or_raise_our_own_error():
    random, working = Random(0), 0
    pieces = [
        *"()[]{}<>|;:@\\ '-.",
        "a",
        "b ",
        "12",
        "{l}",
        "<r>",
        "{w}",
        "{1..5:n}",
        "é",
        "灯",
        "\0",
        "(a|b)",
    ]
    for _ in range(600):
        template = "".join(random.choices(pieces, k=random.randint(0, 6)))
        lists = {"l": {"values": ["a", "[b]", ""]}, "w": {"wildcard": True}}
        with suppress(OwnwordsError):
            grammar = Grammar({"g": document({"go": template}, lists=lists, expansion_rules={"r": "[a]"})})
            for text in [*grammar.sentences(2), "a zork 3", "zork"]:
                hearing = grammar.read(text)
                assert sum(reading.confidence for reading in hearing.readings) <= 1 + 1e-9
            working += 1
    assert working > 100


@pytest.mark.parametrize("part", ["[a] ", "[{}] ", "[(a|b) [c]] "])
def test_a_template_of_as_many_optional_words_as_the_limit_allows_works(part):
    count = 490 // len(part.split())
    grammar = grammar_of(
        {"go": "".join(part.format(chr(97 + n % 26) + chr(97 + n // 26)) for n in range(count)) + "now"}
    )
    said = grammar.sentences(1)[0].split()[0]
    assert [reading.frame.name for reading in grammar.read(f"{said} now").readings] == ["go"]
    assert grammar.read("zork now").unknown_words
