"""Writes sounds to FOLDER/GROUP/NAME, and their mono float32 samples to FOLDER/expected/GROUP/NAME.

The samples are the mean over the channels that the soundfile package reads.
"""

import io
import struct
import sys
from pathlib import Path

import numpy as np
import soundfile

FOLDER = Path(sys.argv[1])
RATE = 48000
random = np.random.default_rng(1)


def encode(kind, subtype=None, channels=2, count=20011, **options):
    out = io.BytesIO()
    samples = random.uniform(-0.5, 0.5, (count, channels))
    soundfile.write(out, samples, RATE, subtype, format=kind, **options)
    return out.getvalue()


def write(name, content):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_bytes(content)


def add(name, content, like=None):
    """`like` is a clean file with the same samples."""
    write(name, content)
    with soundfile.SoundFile(io.BytesIO(like or content)) as sound:
        frames = sound.read(sound.frames, dtype="float32", always_2d=True)
    write(f"expected/{name}", frames.mean(1).tobytes())


def with_sizes(wav, riff, data):
    at = wav.index(b"data") + 4
    return wav[:4] + struct.pack("<I", riff) + wav[8:at] + struct.pack("<I", data) + wav[at + 4 :]


def chunk(kind, data):
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"):
    add(f"clean/wav-{subtype}", encode("WAV", subtype))
for subtype in ("IMA_ADPCM", "MS_ADPCM", "GSM610"):
    add(f"clean/wav-{subtype}", encode("WAV", subtype, channels=1))
add("clean/wav-big-endian", encode("WAV", endian="BIG"))
add("clean/wav-extensible", encode("WAVEX", "PCM_24", channels=6))
add("clean/rf64", encode("RF64"))
add("clean/flac-24", encode("FLAC", "PCM_24", channels=3))
add("clean/flac", flac := encode("FLAC"))
add("clean/vorbis", vorbis := encode("OGG", "VORBIS", count=100000))
add("clean/opus", encode("OGG", "OPUS", count=150000))
add("clean/mp3", mp3 := encode("MP3"))
add("clean/mp3-mono", encode("MP3", channels=1))

wav = encode("WAV")
info = chunk(b"LIST", b"INFO" + chunk(b"ISFT", b"writer\0"))
add("quirk/list", chunk(b"RIFF", wav[8:36] + info + chunk(b"JUNK", b"odd") + wav[36:] + info), wav)
for riff, data in [(0, 0), (36, 0), (2**32 - 1, 2**32 - 1), (0x7FFFF024, 0x7FFFF000)]:
    add(f"quirk/streamed-{riff:x}", with_sizes(wav, riff, data), wav)
add("quirk/streamed-flac", flac[:22] + bytes(4) + flac[26:], flac)
id3v1, id3v2 = b"TAG" + bytes(125), b"ID3\3\0\0\0\0\x10\0" + bytes(2048)
for kind, clean in {"wav": wav, "flac": flac, "vorbis": vorbis, "mp3": mp3}.items():
    add(f"quirk/tagged-{kind}", id3v2 + clean + id3v1, clean)
flagged = b"\4\0\x10\0\0\0\x10"
add("quirk/footer-mp3", b"ID3" + flagged + bytes(16) + b"3DI" + flagged + mp3, mp3)
add("quirk/stray-footer-flag-mp3", b"ID3" + flagged + bytes(16) + mp3, mp3)
add("quirk/padded-mp3", id3v2 + bytes(700) + mp3 + bytes(3000), mp3)
add("quirk/stray-bytes-mp3", id3v2 + b"rest of a tag" + mp3, mp3)
mp3_format = chunk(b"fmt ", struct.pack("<HHIIHH", 0x55, 2, RATE, 16000, 1, 0))
add("quirk/mp3-in-wav", chunk(b"RIFF", b"WAVE" + mp3_format + chunk(b"data", mp3)), mp3)

for kind in soundfile.available_formats().keys() - {"RAW", "SD2", "XI", "WVE", "MP3", "OGG"}:
    add(f"container/{kind}", encode(kind, channels=1, count=999))

add("quirk/long-wav", with_sizes(wav, 2_000_000_036, 2_000_000_000), wav)
add("quirk/zero-in-finished-wav", with_sizes(wav, len(wav) - 8, 0), wav)
add("quirk/long-flac", flac[:22] + b"\x7f\xff\xff\xff" + flac[26:], flac)
caf = encode("CAF")
at = caf.index(b"data") + 4
add("quirk/streamed-caf", caf[:at] + b"\xff" * 8 + caf[at + 8 :], caf)
at = vorbis.index(b"OggS", len(vorbis) // 2)
add("quirk/filler-vorbis", vorbis[:at] + bytes(77) + vorbis[at:], vorbis)
at = mp3.index(b"\xff\xfb", len(mp3) // 2)
add("quirk/filler-mp3", mp3[:at] + bytes(77) + mp3[at:])
add("quirk/zeros-before-mp3", bytes(300) + mp3, mp3)
for kind, clean in {"wav": wav, "aiff": encode("AIFF"), "mp3": mp3}.items():
    add(f"quirk/cut-last-frame-{kind}", clean[:-5])
    add(f"quirk/cut-in-half-{kind}", clean[: len(clean) // 2])
add("quirk/cut-last-page-vorbis", vorbis[:-5], vorbis[: vorbis.rindex(b"OggS")])
write("quirk/cut-last-block-flac", flac[:-5])
write(
    "expected/quirk/cut-last-block-flac", (FOLDER / "expected/clean/flac").read_bytes()[: 4 << 14]
)

write("empty.wav", encode("WAV", count=0))
soundfile.write(FOLDER / "nan.wav", [0, 0, np.nan], RATE, "FLOAT")
for rate in (8000, 44100):
    time = np.arange(rate // 2 + 1) / rate
    tones = np.sin(2 * np.pi * 440 * time) + (rate > 24000) * np.sin(2 * np.pi * 12000 * time)
    soundfile.write(FOLDER / f"tones-{rate}.wav", tones, rate, "FLOAT")
