"""Writes small media files that claim or expand to far more, into the current folder."""

import io
import struct
import subprocess
import wave
import zlib

from PIL import Image


def write(name, content):
    with open(name, "wb") as file:
        file.write(content)


def encoded(kind, **options):
    stream = io.BytesIO()
    Image.new("L", (16, 8), 128).save(stream, kind, **options)
    return stream.getvalue()


def segment(code, content):
    return struct.pack(">BBH", 0xFF, code, len(content) + 2) + content


def with_jpeg_size(jpeg, frame_code, side):
    at = jpeg.index(bytes([0xFF, frame_code])) + 5
    return jpeg[:at] + struct.pack(">HH", side, side) + jpeg[at + 4 :]


def progressive_jpeg(side, scans):
    """Flat gray. Each scan after the first says, in a few bytes, that every block is empty."""
    blocks = (side // 8) ** 2
    one_code = bytes([1] + [0] * 15)
    start = b"\xff\xd8" + segment(0xDB, bytes([0] + [1] * 64))
    start += segment(0xC2, struct.pack(">BHHB", 8, side, side, 1) + b"\1\x11\0")
    start += segment(0xC4, b"\x00" + one_code + b"\x00" + b"\x10" + one_code + b"\xe0")
    averages = segment(0xDA, b"\1\1\0\0\0\0") + bytes(-(-blocks // 8))
    details = segment(0xDA, b"\1\1\0\1\x3f\0") + bytes(2 * -(-blocks // 2**14))
    return start + averages + details * (scans - 1) + b"\xff\xd9"


def chunk(name, content):
    checksum = zlib.crc32(name + content)
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum)


def png(width, height, extra=b"", rows=b"\0\0"):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(rows, 0))
    return b"\x89PNG\r\n\x1a\n" + header + extra + pixels + chunk(b"IEND", b"")


def webp_animation(side):
    def part(name, content):
        return name + struct.pack("<I", len(content)) + content

    def sides(*values):
        return b"".join((value - 1).to_bytes(3, "little") for value in values)

    frame = bytes(6) + sides(16, 8) + bytes(4) + encoded("WEBP", lossless=True)[12:]
    canvas = part(b"VP8X", b"\2\0\0\0" + sides(side, side))
    return part(b"RIFF", b"WEBP" + canvas + part(b"ANIM", bytes(6)) + part(b"ANMF", frame))


def crc(content, polynomial, bits):
    value = 0
    for byte in content:
        value ^= byte << (bits - 8)
        for _ in range(8):
            value = (value << 1 ^ (polynomial if value >> (bits - 1) else 0)) % 2**bits
    return value.to_bytes(bits // 8, "big")


def silent_flac(frames, stated_samples):
    """Each frame is 32768 samples in about 12 bytes."""
    facts = 44100 << 44 | 15 << 36 | stated_samples
    content = b"fLaC\x80\0\0\x22" + struct.pack(">HH6xQ16x", 32768, 32768, facts)
    for number in range(frames):
        header = b"\xff\xf8\xf9\x08" + chr(number).encode()
        frame = header + crc(header, 0x07, 8) + bytes(3)
        content += frame + crc(frame, 0x8005, 16)
    return content


baseline = encoded("JPEG")
exif = Image.Exif()
exif[0x112] = 6
write("claims.jpg", with_jpeg_size(baseline, 0xC0, 20000))
arithmetic = subprocess.check_output(["cjpeg", "-arithmetic"], input=encoded("PPM"))
write("claims-arithmetic.jpg", with_jpeg_size(arithmetic, 0xC9, 20000))
write("large.jpg", with_jpeg_size(baseline, 0xC0, 23000) + bytes(1100000))
write("500-scans.jpg", progressive_jpeg(8, 500))
write("501-scans.jpg", progressive_jpeg(8, 501))
write("many-scans.jpg", progressive_jpeg(8000, 5000))
markers = segment(0xE1, b"") * 500000 + segment(0xE1, exif.tobytes())
write("markers.jpg", baseline[:2] + markers + baseline[2:])

spaces = zlib.compress(b" " * 7000000)
turned = chunk(b"zTXt", b"XML:com.adobe.xmp\0\0" + zlib.compress(b'tiff:Orientation="6"'))
write("claims.png", png(20000, 20000))
write("large.png", png(23000, 23000, rows=bytes(70000)))
write("comments.png", png(2, 1, chunk(b"zTXt", b"Comment\0\0" + spaces) * 500 + turned))
write("texts.png", png(2, 1, chunk(b"zTXt", b"XML:com.adobe.xmp\0\0" + spaces) * 500))
write("large.webp", webp_animation(30000))

write("claims.flac", silent_flac(1, 2**36 - 1))
write("endless.flac", silent_flac(10000, 0))
write("short.flac", silent_flac(3, 0))
with wave.open("slow.wav", "wb") as sound:
    sound.setparams((1, 1, 16, 0, "NONE", ""))
    sound.writeframes(bytes(300000))
