import json

import pytest

from ownwords.evaluation.corpora import read_truths


@pytest.fixture
def manifest(tmp_path):
    """Write lines, each with an empty recording unless it names one."""

    def write(lines, name="corpus.jsonl"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        (path.parent / "empty.wav").touch()
        path.write_text("".join(json.dumps({"audio": "empty.wav"} | line) + "\n" for line in lines))
        return path

    return write


@pytest.fixture
def truths(manifest):
    return lambda *lines: read_truths(manifest(lines))
