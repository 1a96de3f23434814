"""What has been learnt, and the recordings behind it, in Chromium."""

import zipfile

import numpy as np
from playwright.sync_api import expect
from support.browser import starting
from support.live import house
from support.speech import takes

from ownwords.frames import Frame


def test_my_words_names_each_command_with_its_rivals_and_an_export_is_imported(server, window, tmp_path):
    assistant, page = server.session.assistant, window.page
    taught = {("hall", "light"): "bazooka", ("garden", "light"): "bazooka", ("kitchen", "radio"): "krandle"}
    for number, (thing, words) in enumerate(taught.items()):
        for take in takes(words, 6)[number % 2 :: 2]:
            assistant.demonstrate(np.pad(take, 4000), house("on", *thing))
    server.session.wait()
    window.enter(microphone=False).visit("My words")
    rows = page.locator("section", has=page.get_by_role("heading", name="Commands")).locator("li")
    labels = ["Turn on the hall light", "Turn on the garden light", "Turn on the radio"]
    expect(rows.locator("h3")).to_have_text(labels)
    expect(rows.first).to_contain_text("sounds like “Turn on the garden light”")
    expect(rows.last).to_contain_text("100% recognised")
    expect(page.get_by_role("heading", name="Control the house")).to_have_count(0)
    rows.last.get_by_role("button", name=starting("Teach more")).click()
    expect(page.locator(".prompt h3")).to_have_text("Turn on the radio")

    with page.expect_download() as export:
        window.link("Export").click()
    export.value.save_as(file := tmp_path / "my-words.zip")
    assistant.delete(*(each.id for each in assistant.demonstrations()))
    for given, told in ((tmp_path / "user.profile", "not an export"), (file, "9 recordings added")):
        with page.expect_file_chooser() as chooser:
            window.button("Import").click()
        chooser.value.set_files(given)
        window.says(told)
    expect(rows.locator("h3")).to_have_text(labels)


def test_recordings_are_played_unheard_exported_and_deleted_only_when_confirmed(server, window, events):
    assistant = server.session.assistant
    for take in takes("bazooka", 2):
        assistant.demonstrate(np.pad(take, 4000), Frame("dealcard"))
    assistant.wait()
    window.enter().visit("My words")
    window.button("Play Deal a card").first.click()
    window.until(lambda: any(event.get("state") == "muted" for event in events))
    with window.page.expect_download() as export:
        window.link("Export").click()
    assert len(zipfile.ZipFile(export.value.path()).namelist()) > 2

    delete = window.button("Delete Deal a card")
    for answer in ("Keep it", "Delete it"):
        delete.first.click()
        window.button(answer).click()
    expect(delete).to_have_count(1)
    assert len(assistant.demonstrations()) == 1
