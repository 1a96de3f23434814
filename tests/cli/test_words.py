import pytest

from ownwords import Assistant

GRAMMAR = (
    "language: en\nintents: {switch: {data: [{sentences: ['turn {state}']}]}}\nlists: {state: {values: [on]}}"
)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--list states --grammar g.yaml", "g.yaml: uses no list of values called 'states'"),
        ("--frame switch --slot state=up --grammar g.yaml", "g.yaml: slot 'state' has no value 'up'"),
        ("--frame switch --slot stat=on", "has no slot 'stat'"),
        ("--frame switch --slot state=up", "has no value 'up'"),
        ("--frame Switch", "did you mean 'switch'"),
        ("--frame switch --slot state=on --slot state=off", "'state' is given twice"),
    ],
)
def test_a_word_for_something_that_does_not_exist_is_not_added(cli, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.yaml").write_text(GRAMMAR)
    (tmp_path / "d.yaml").write_text("types: {state: [on, off]}\nframes: {switch: {state: state}}")
    with Assistant("p") as assistant:
        assistant.add_device("d.yaml")
    ran = cli("words", "add", "p", "glim", *options.split())
    assert ran.code == 1 and cause in ran.err
    assert "No added words" in cli("words", "list", "p").out
