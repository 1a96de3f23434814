import shutil

import numpy as np
import pytest
from support.speech import say

from ownwords.frames import OwnwordsError
from ownwords.whisper import Whisper, store, window


def test_the_short_window_gives_nearly_the_features_of_the_whole_one(whisper):
    speech = whisper.hear(say("please open the window"))
    everywhere = np.arange(window.POSITIONS)
    whole = window.run_lower(
        whisper.lower, speech.trimmed.samples, everywhere, everywhere, np.zeros(len(everywhere), np.float32)
    )
    short, whole = (
        x - whole[: len(speech.middle)].mean(axis=0) for x in (speech.middle, whole[: len(speech.middle)])
    )
    cosines = np.vecdot(short, whole) / np.linalg.norm(short, axis=1) / np.linalg.norm(whole, axis=1)
    assert np.median(cosines) > 0.95


def test_speech_longer_than_a_window_is_all_encoded(whisper):
    speech = whisper.hear(np.tile(say("one two three four five six seven eight"), 15))
    assert len(speech.windows) == 2
    assert len(speech.middle) == len(speech.times) > window.POSITIONS


@pytest.fixture
def local(whisper, tmp_path, monkeypatch):
    """A copy of the checkpoint, with an empty folder for what is prepared from it."""
    folder = tmp_path / "my model"
    folder.mkdir()
    for name in store.FILES:
        shutil.copy(whisper.folder / name, folder)
    monkeypatch.setenv("OWNWORDS_MODELS", str(tmp_path / "models"))
    return folder


def test_a_local_folder_works_and_its_damaged_graphs_are_remade(whisper, local):
    audio = say("hello")
    Whisper(local).warm()
    for prepared in (store.models_folder() / "prepared").iterdir():
        prepared.write_bytes(prepared.read_bytes()[:40])
    assert Whisper(local).hear(audio).middle == pytest.approx(whisper.hear(audio).middle, abs=1e-3)


def test_damaged_weights_are_named(local):
    (local / store.WEIGHTS).write_bytes(b"not weights")
    with pytest.raises(OwnwordsError, match=r"model\.safetensors is damaged"):
        Whisper(local).warm()


def test_a_model_that_is_no_size_and_no_folder_is_named(tmp_path):
    with pytest.raises(OwnwordsError, match=r"tiny, base, small.*there is no such folder"):
        Whisper(tmp_path / "huge")
