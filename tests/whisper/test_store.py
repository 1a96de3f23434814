import json
import os
import shutil

import pytest

from ownwords.frames import OwnwordsError
from ownwords.whisper import store
from ownwords.whisper.graph import Graph


@pytest.fixture
def published(whisper, tmp_path, monkeypatch):
    """The real checkpoint's folder, with an empty one for all that is downloaded or prepared."""
    folder = whisper.folder
    monkeypatch.setenv("OWNWORDS_MODELS", str(tmp_path / "models"))
    return folder


def with_weights(folder, weights):
    folder.mkdir(parents=True, exist_ok=True)
    for name in store.FILES:
        (folder / name).write_bytes(weights)
    return folder


def test_an_interrupted_download_says_what_to_do_and_the_next_run_finishes_it(published, monkeypatch):
    fetched, failures = [], [ConnectionError("connection reset")]

    def hub(repository, name, revision, local_dir):
        if name == store.WEIGHTS and failures:
            raise failures.pop()
        fetched.append((name, revision))
        local_dir.mkdir(parents=True, exist_ok=True)
        shutil.copy(published / name, local_dir)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub)
    with pytest.raises(OwnwordsError, match=r"connection reset.*run this again"):
        store.checkpoint_folder("base")
    assert store.checkpoint_folder("base") == store.checkpoint_folder("base")
    assert fetched == [(name, store.RELEASES["base"].revision) for name in store.FILES]


def test_other_weights_are_never_taken_for_the_published_ones(published):
    with_weights(store.download_folder("base"), b"fine-tuned")
    with pytest.raises(OwnwordsError, match="not the published weights"):
        store.checkpoint_folder("base")


def test_a_models_key_follows_its_weights_and_not_its_place_or_date(published, tmp_path):
    first, moved = (with_weights(tmp_path / name, b"one") for name in ("first", "moved"))
    key, before = store.model_key(str(first)), (first / store.WEIGHTS).stat()
    assert store.model_key(str(moved)) == store.model_key(str(first)) == key
    (other := tmp_path / "other").write_bytes(b"two")
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    other.replace(first / store.WEIGHTS)
    assert store.model_key(str(first)) != key


def test_a_checkpoint_in_bfloat16_is_read(tmp_path):
    """The file is written by hand, because a library that wrote it would teach NumPy the type."""
    header = json.dumps({"model.w": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]}}).encode()
    (path := tmp_path / store.WEIGHTS).write_bytes(
        len(header).to_bytes(8, "little") + header + b"\x80\x3f\x20\xc0"
    )
    assert Graph(path).weight("w").tolist() == [1, -2.5]
