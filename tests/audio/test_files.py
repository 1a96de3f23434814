import io
import os
import socket

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support.fuzz import mutations
from support.speech import noise, write_wav

from ownwords.audio import MAX_AUDIO_BYTES, MAX_CLIP_SECONDS, Resampler, encode_audio, read_audio
from ownwords.audio.files import Excerpt, audio_suffix, read_segment
from ownwords.audio.stream import stream_audio
from ownwords.frames import SAMPLE_RATE, OwnwordsError

FORMATS = [
    ("wav", "pcm_u8", 8000, "mono", ".wav"),
    ("wav", "pcm_mulaw", 8000, "mono", ".wav"),
    ("wav", "pcm_s16le", 44100, "stereo", ".wav"),
    ("wav", "pcm_s24le", 96000, "5.1", ".wav"),
    ("wav", "pcm_s32le", 48000, "7.1", ".wav"),
    ("wav", "pcm_f64le", 22050, "mono", ".wav"),
    ("aiff", "pcm_s16be", 44100, "mono", ".aiff"),
    ("caf", "alac", 44100, "mono", ".caf"),
    ("flac", "flac", 48000, "stereo", ".flac"),
    ("mp3", "libmp3lame", 44100, "stereo", ".mp3"),
    ("ipod", "aac", 44100, "mono", ".m4a"),
    ("adts", "aac", 48000, "stereo", ".aac"),
    ("ogg", "libopus", 48000, "mono", ".ogg"),
    ("webm", "libopus", 48000, "stereo", ".webm"),
]


def tone(rate, seconds=1.0):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)).astype(np.float32)


def recorded(kind, codec, rate, layout, seconds=1.0, gains=1.0):
    """`gains` multiply the tone, as (samples, channels)."""
    channels = np.repeat(tone(rate, seconds)[:, None], av.AudioLayout(layout).nb_channels, axis=1)
    block = av.AudioFrame.from_ndarray((channels * np.float32(gains)).reshape(1, -1), "flt", layout)
    block.sample_rate = rate
    with av.open(file := io.BytesIO(), "w", format=kind) as container:
        # At a constant bit rate, LAME overruns its buffer at the end of a pure tone.
        options = {"abr": "1", "b": "128000"} if codec == "libmp3lame" else {}
        stream = container.add_stream(codec, rate=rate, layout=layout, options=options)
        container.mux([*stream.encode(block), *stream.encode(None)])
    return file.getvalue()


@pytest.mark.parametrize(("kind", "codec", "rate", "layout", "suffix"), FORMATS)
def test_every_format_gives_the_same_pitch_level_and_length(kind, codec, rate, layout, suffix):
    samples = read_audio(data := recorded(kind, codec, rate, layout))
    middle = samples[4000:12000]
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(SAMPLE_RATE, rel=0.06)
    assert np.abs(np.fft.rfft(middle)).argmax() * 2 == 440
    assert middle.std() == pytest.approx(0.5 / np.sqrt(2), rel=0.1)
    assert audio_suffix(data) == suffix


def test_a_file_is_read_by_its_contents_whatever_it_is_called(tmp_path):
    (path := tmp_path / "голос 1%d.wav").write_bytes(recorded(*FORMATS[9][:4]))
    assert len(read_audio(path)) == pytest.approx(SAMPLE_RATE, rel=0.06)


def test_a_tag_at_the_end_of_an_mp3_is_not_damage():
    data = recorded(*FORMATS[9][:4]) + b"LYRICSBEGIN" + b"la" * 450 + b"TAG" + bytes(125)
    assert len(read_audio(data)) == pytest.approx(SAMPLE_RATE, rel=0.06)


def test_a_recording_that_was_cut_off_gives_what_there_is():
    data = recorded("wav", "pcm_s16le", 16000, "mono")
    assert len(read_audio(data[: len(data) // 2 + 1])) == pytest.approx(8000, abs=50)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        (b"hello\n" * 100, "not an audio file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "not an audio"),
    ],
)
def test_what_is_not_audio_is_named(tmp_path, contents, cause):
    (path := tmp_path / "clip.wav").write_bytes(contents)
    with pytest.raises(OwnwordsError, match=f"clip.wav: .*{cause}"):
        read_audio(path)


def test_missing_files_folders_and_bare_headers_are_named(tmp_path):
    header = write_wav(tmp_path / "header.wav", np.zeros(0))
    for path, cause in [
        (tmp_path / "gone.wav", "no such file"),
        (tmp_path, "cannot be read"),
        (header, "no audio"),
    ]:
        with pytest.raises(OwnwordsError, match=f"{path.name}: .*{cause}"):
            read_audio(path)


def test_samples_that_are_not_numbers_are_refused():
    with pytest.raises(OwnwordsError, match="damaged"):
        read_audio(encode_audio(noise(0.1))[:-4] + np.float32(np.nan).tobytes())


def test_a_slow_speaker_fits_and_a_longer_clip_is_refused(tmp_path):
    assert len(read_audio(write_wav(tmp_path / "slow.wav", noise(MAX_CLIP_SECONDS)))) >= 60 * SAMPLE_RATE
    with pytest.raises(OwnwordsError, match="limit of 120 s"):
        read_audio(write_wav(tmp_path / "long.wav", noise(MAX_CLIP_SECONDS + 0.1)))


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    (path := tmp_path / "huge.wav").touch()
    os.truncate(path, MAX_AUDIO_BYTES + 1)
    with pytest.raises(OwnwordsError, match="limit of 100 MB"):
        read_audio(path)


def test_a_playlist_opens_neither_other_files_nor_the_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav(tmp_path / "private.wav", tone(SAMPLE_RATE))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        for playlist in (
            "ffconcat version 1.0\nfile private.wav\n",
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n",
        ):
            (path := tmp_path / "list.m3u8").write_text(playlist)
            with pytest.raises(OwnwordsError, match="not an audio file"):
                read_audio(path)
        with pytest.raises(BlockingIOError):
            server.accept()


@settings(max_examples=40)
@given(
    arrays(np.float32, st.integers(1, 6000), elements=st.floats(-2, 2, width=32))
    | arrays(np.int16, st.integers(1, 6000)).map(lambda whole: (whole / 2**15).astype(np.float32))
)
def test_encoding_loses_nothing(samples):
    assert np.array_equal(read_audio(encode_audio(samples)), samples)


@settings(max_examples=20)
@given(st.sampled_from([8000, 16000, 44100, 48000]), st.integers(1, 3), st.integers(101, 5000))
def test_a_stream_gives_the_same_samples_wherever_it_is_cut(rate, channels, size):
    pcm = np.repeat((tone(rate, 0.25) * 2**15).astype("<i2"), channels).tobytes()
    resampler = Resampler(rate, channels)
    parts = [resampler.feed(pcm[start : start + size]) for start in range(0, len(pcm), size)]
    samples = np.concatenate([*parts, resampler.flush()])
    assert samples[100:3900] == pytest.approx(tone(SAMPLE_RATE)[100:3900], abs=0.01)


@pytest.mark.parametrize("format", FORMATS[2:], ids=str)
def test_a_damaged_file_gives_sound_samples_or_a_plain_error(format):
    for damaged in mutations(recorded(*format[:4], seconds=0.2), int(os.environ.get("OWNWORDS_FUZZ", 25))):
        try:
            samples = read_audio(damaged)
        except OwnwordsError as error:
            assert str(error).startswith("the recording: ")
        else:
            assert samples.ndim == 1 and len(samples) and np.isfinite(samples).all()


class Pipe(io.RawIOBase):
    def __init__(self, data):
        self.readinto = io.BytesIO(data).readinto

    def readable(self):
        return True


def streamed(data):
    return np.concatenate(list(stream_audio(Pipe(data), "the pipe")))


@pytest.mark.parametrize(("gains", "level"), [((1, -1), 1), ((-1, 0.6), -0.8), ((1, 0), 0.5), ((0, 1), 0.5)])
def test_a_channel_that_is_inverted_does_not_cancel_the_other(gains, level):
    data = recorded("wav", "pcm_s16le", SAMPLE_RATE, "stereo", gains=gains)
    live = Resampler(SAMPLE_RATE, 2).feed(data[-4 * SAMPLE_RATE :])
    for samples in (read_audio(data), streamed(data), live):
        assert samples == pytest.approx(level * tone(SAMPLE_RATE), abs=0.001)


def test_of_several_tracks_the_default_one_is_heard():
    with av.open(file := io.BytesIO(), "w", format="matroska") as container:
        tracks = [container.add_stream("flac", rate=SAMPLE_RATE, layout="mono") for _ in range(3)]
        tracks[1].disposition = av.stream.Disposition.default.value
        for track, gain in zip(tracks, (0, 1, 0), strict=True):
            block = av.AudioFrame.from_ndarray(gain * tone(SAMPLE_RATE)[None], "flt", "mono")
            block.sample_rate, block.pts = SAMPLE_RATE, 0
            container.mux([*track.encode(block), *track.encode(None)])
    for samples in (read_audio(file.getvalue()), streamed(file.getvalue())):
        assert samples == pytest.approx(tone(SAMPLE_RATE), abs=0.001)


def test_a_pipe_is_read_past_the_length_in_its_header():
    header = recorded("wav", "pcm_s16le", SAMPLE_RATE, "mono")
    assert len(streamed(header + bytes(6 * SAMPLE_RATE))) == 4 * SAMPLE_RATE


@pytest.mark.parametrize("format", [FORMATS[9], FORMATS[11], ("mpegts", "aac", 48000, "stereo")], ids=str)
def test_a_stream_goes_on_after_a_glitch(format):
    random = np.random.default_rng(0)
    # With some hiss, it takes as many bytes as a real recording.
    data = recorded(*format[:4], seconds=4, gains=random.normal(1, 0.05, (4 * format[2], 1)))
    for at in random.integers(len(data) // 4, len(data) // 2, 12):
        samples = streamed(data[:at] + random.bytes(900) + data[at + 300 :])
        assert len(samples) == pytest.approx(4 * SAMPLE_RATE, rel=0.15)
        assert samples[-12000:-4000].std() == pytest.approx(0.5 / np.sqrt(2), rel=0.1)


@pytest.mark.parametrize("format", FORMATS[2:], ids=str)
def test_a_damaged_stream_ends_with_its_samples_or_a_plain_error(format):
    for damaged in mutations(recorded(*format[:4], seconds=0.2), int(os.environ.get("OWNWORDS_FUZZ", 25))):
        try:
            assert streamed(damaged).ndim == 1
        except OwnwordsError as error:
            assert str(error).startswith("the pipe: ")


def test_a_stream_may_change_its_rate_and_channels():
    data = recorded("adts", "aac", 48000, "stereo") + recorded("adts", "aac", 22050, "mono")
    assert len(streamed(data)) == pytest.approx(2 * SAMPLE_RATE, rel=0.08)


@pytest.mark.parametrize("scale", [1, 2**15, 2**23, 2**31])
def test_live_floats_at_the_scale_of_integers_are_brought_to_ours(scale):
    resampler, sound = Resampler(SAMPLE_RATE, format="flt"), np.r_[tone(SAMPLE_RATE), noise(1, 1e-5)]
    heard = [resampler.feed((block * np.float32(scale)).tobytes()) for block in sound.reshape(-1, 160)]
    assert np.concatenate(heard) == pytest.approx(sound, abs=1e-6)


@pytest.mark.parametrize(
    "damage",
    [np.float32([9e3, -9e3]).tobytes(), np.random.default_rng(0).bytes(4000)],
    ids=["click", "noise"],
)
def test_damaged_floats_do_not_turn_down_what_follows(damage):
    resampler = Resampler(SAMPLE_RATE, format="flt")
    resampler.feed(damage)
    assert np.array_equal(resampler.feed(tone(SAMPLE_RATE).tobytes()), tone(SAMPLE_RATE))


@pytest.mark.parametrize("format", FORMATS[2:], ids=str)
def test_a_segment_is_the_same_stretch_as_in_the_whole_recording(tmp_path, format):
    ramp = np.linspace(0, 1, 3 * format[2])[:, None]
    (path := tmp_path / "a").write_bytes(recorded(*format[:4], seconds=3, gains=np.abs(np.sin(9 * ramp))))
    whole, part = read_audio(path)[32000:40000], read_segment(path, Excerpt(2, 2.5))
    assert part.reshape(20, -1).std(axis=1) == pytest.approx(whole.reshape(20, -1).std(axis=1), abs=0.01)


def test_a_segment_may_lie_in_a_long_recording_but_not_beyond_it(tmp_path):
    path = write_wav(tmp_path / "long.wav", noise(200))
    assert len(read_segment(path, Excerpt(199, 200.2))) == SAMPLE_RATE
    for segment, cause in [
        (Excerpt(300, 301), "ends before the segment starts"),
        (Excerpt(199, 205), "ends before the segment does"),
        (Excerpt(1), "limit of 120 s"),
    ]:
        with pytest.raises(OwnwordsError, match=f"long.wav: .*{cause}"):
            read_segment(path, segment)


def test_a_title_in_an_old_encoding_does_not_matter():
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 800).astype(np.float32)
    title = b"INFOINAM" + (6).to_bytes(4, "little") + "Küche\0".encode("latin-1")
    body = encode_audio(samples)[8:].replace(
        b"data", b"LIST" + len(title).to_bytes(4, "little") + title + b"data", 1
    )
    assert np.array_equal(read_audio(b"RIFF" + len(body).to_bytes(4, "little") + body), samples)
