"""The page is told how the model's download is going, and a failed one is tried again."""

import asyncio
import threading
from types import SimpleNamespace

from ownwords.frames import OwnwordsError
from ownwords.web import loading
from ownwords.whisper import Whisper, store


def test_a_download_shows_its_progress_and_is_tried_again_after_failing(tmp_path, monkeypatch):
    monkeypatch.setenv("OWNWORDS_MODELS", str(tmp_path))
    monkeypatch.setattr(loading, "RETRY_SECONDS", 0)
    monkeypatch.setattr(loading, "REPORT_SECONDS", 0.01)
    folder, seen, told = store.download_folder("tiny"), threading.Event(), []

    def download():
        if folder.exists():
            (folder / store.WEIGHTS).touch()
            return
        folder.mkdir()
        (folder / "weights.incomplete").write_bytes(bytes(3_000_000))
        seen.wait(60)
        raise OwnwordsError("the network is down")

    def announce(event):
        told.append(event)
        if event.get("megabytes") == 3:
            seen.set()

    session = SimpleNamespace(warm=download, assistant=SimpleNamespace(whisper=Whisper("tiny")))
    asyncio.run(loading.load_model(session, announce))
    failure = told.index({"type": "model", "state": "failed", "text": "the network is down"})
    assert told[failure - 1] == {"type": "model", "state": "downloading", "megabytes": 3, "total": 154}
    assert told[-1] == {"type": "model", "state": "ready"}
