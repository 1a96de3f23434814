import pytest

from ownwords.frames import OwnwordsError
from ownwords.frames.text import read_text


def test_another_encoding_is_named_and_not_guessed(tmp_path):
    (path := tmp_path / "f").write_bytes("a\ncafé".encode("cp1252"))
    with pytest.raises(OwnwordsError, match="line 2: not UTF-8"):
        read_text(path)
