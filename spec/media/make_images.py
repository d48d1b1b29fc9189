"""Writes JPEG, PNG and WebP images, as image_cases.py describes."""

import io
import struct
import subprocess
import zlib

import numpy as np
from image_cases import HEIGHT, MODES, WIDTH, add, encode, expect, img, noise, random, write
from PIL import Image


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(samples, color_type, depth, interlaced=False, before=b"", after=b""):
    adam7 = [(0, 8, 0, 8), (0, 8, 4, 8), (4, 8, 0, 4), (0, 4, 2, 4), (2, 4, 0, 2), (0, 2, 1, 2)]
    rows = b""
    for top, down, left, across in [*adam7, (1, 2, 0, 1)] if interlaced else [(0, 1, 0, 1)]:
        for row in samples[top::down, left::across]:
            bits = np.unpackbits(row.astype(">u2").view(np.uint8)).reshape(-1, 16)
            rows += b"\0" + np.packbits(bits[:, -depth:]).tobytes()
    header = chunk(
        b"IHDR", struct.pack(">II5B", WIDTH, HEIGHT, depth, color_type, 0, 0, interlaced)
    )
    data = chunk(b"IDAT", zlib.compress(rows))
    return b"\x89PNG\r\n\x1a\n" + header + before + data + after + chunk(b"IEND")


def add_pngs():
    """For 16-bit gray and for tRNS colours not of 8 bits, the reference is the PNG standard."""
    for color_type, channels in {0: 1, 2: 3, 4: 2, 6: 4}.items():
        for depth in (1, 2, 4, 8, 16) if color_type == 0 else (8, 16):
            for interlaced in (False, True):
                for keyed in (False, True) if channels % 2 else (False,):
                    add_png(color_type, noise(channels, depth), depth, interlaced, keyed)
    for depth in (1, 2, 4, 8):
        palette = chunk(b"PLTE", random.bytes(3 << depth))
        alphas = chunk(b"tRNS", random.bytes(1 << depth - 1))
        add(f"png/palette{depth}", png(noise(1, depth), 3, depth, False, palette))
        add(f"png/palette{depth}-trns", png(noise(1, depth), 3, depth, True, palette + alphas))
    add("png/animated", encode(img("RGBA"), "PNG", save_all=True, append_images=[RGBA]))


def add_png(color_type, samples, depth, interlaced, keyed):
    name = f"png/type{color_type}-depth{depth}" + "-interlaced" * interlaced + "-trns" * keyed
    key = chunk(b"tRNS", samples[0, 0].astype(">u2").tobytes()) if keyed else b""
    add(name, png(samples, color_type, depth, interlaced, key))
    wide = samples * np.uint16(65535 // (2**depth - 1))
    color = wide[..., :3] if color_type & 2 else wide[..., [0, 0, 0]]
    transparent = keyed & (samples == samples[0, 0]).all(2)
    alpha = wide[..., -1] if color_type & 4 else np.where(transparent, 0, 65535)
    rgba = np.dstack([color, alpha]).astype("<u2")
    expect(name, "rgba16", rgba)
    high = Image.fromarray((rgba >> 8).astype(np.uint8))
    if keyed and depth != 8:
        expect(name, "rgba", high)
    if (color_type, depth) == (0, 16):
        for variant, mode in {**MODES, "stored": "RGB"}.items():
            expect(name, variant, high.convert(mode))


def cjpeg(*options):
    command = ["cjpeg", *options]
    return subprocess.run(command, input=encode(RGB, "PPM"), capture_output=True, check=True).stdout


def add_jpegs():
    for sampling in ("1x1", "2x1", "1x2", "2x2", "4x1", "3x1", "4x2", "2x2,2x1,1x2"):
        add(f"jpeg/sampled-{sampling}", cjpeg("-sample", sampling))
    for option in ("progressive", "arithmetic", "grayscale", "rgb", "optimize"):
        add(f"jpeg/{option}", cjpeg(f"-{option}"))
    add("jpeg/restarts", cjpeg("-restart", "1"))
    add("jpeg/progressive-arithmetic", cjpeg("-progressive", "-arithmetic"))
    cmyk = encode(img("CMYK"), "JPEG")
    adobe = cmyk.index(b"Adobe")
    add("jpeg/cmyk", cmyk)
    add("jpeg/ycck", cmyk[: adobe + 11] + b"\2" + cmyk[adobe + 12 :])
    add("jpeg/cmyk-unmarked", cmyk[: adobe - 4] + cmyk[adobe + 12 :])


def riff_chunk(kind, data):
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def small_first_frame(image):
    def pair(a, b):
        return a.to_bytes(3, "little") + b.to_bytes(3, "little")

    flags = b"\x12\0\0\0" if image.mode == "RGBA" else b"\2\0\0\0"
    frame = pair(2, 1) + pair(WIDTH - 1, HEIGHT - 1) + b"\x64\0\0\0"
    chunks = riff_chunk(b"VP8X", flags + pair(WIDTH + 9, HEIGHT + 9))
    chunks += riff_chunk(b"ANIM", b"\xff\0\0\xff\0\0")
    chunks += riff_chunk(b"ANMF", frame + encode(image, "WEBP", lossless=True)[12:])
    return riff_chunk(b"RIFF", b"WEBP" + chunks)


def add_webps():
    for image in (RGB, RGBA):
        later = {"save_all": True, "append_images": [img(image.mode)]}
        add(f"webp/lossy-{image.mode}", encode(image, "WEBP"))
        add(f"webp/lossless-{image.mode}", encode(image, "WEBP", lossless=True))
        add(f"webp/animated-{image.mode}", encode(image, "WEBP", **later))
        add(f"webp/small-frame-{image.mode}", small_first_frame(image))


def tiff(orientation, order=">", kind="H"):
    value = struct.pack(order + kind, orientation).ljust(4, b"\0")
    start = struct.pack(order + "HIHHHI", 42, 8, 1, 0x112, {"H": 3, "I": 4}[kind], 1)
    return (b"MM" if order == ">" else b"II") + start + value + bytes(4)


def with_app1(jpeg, data):
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(data) + 2) + data + jpeg[2:]


def add_orientations():
    samples = noise(3)
    for turn in range(10):
        exif = b"Exif\0\0" + tiff(turn, "<>"[turn % 2])
        for kind in ("JPEG", "PNG", "WEBP"):
            add(f"orientation/{kind}-{turn}", encode(RGB, kind, exif=exif))
        add(f"orientation/after-idat-{turn}", png(samples, 2, 8, after=chunk(b"eXIf", tiff(turn))))
    exif = b"Exif\0\0" + tiff(6)
    turned_png = png(samples, 2, 8, before=chunk(b"eXIf", tiff(6)))
    add("orientation/long", with_app1(JPEG, b"Exif\0\0" + tiff(6, kind="I")))
    add("orientation/prefixed", png(samples, 2, 8, before=chunk(b"eXIf", exif)), turned_png)
    text = f"\nexif\n{len(exif):8}\n{exif.hex()[:20]}\n{exif.hex()[20:]}\n".encode()
    profile = chunk(b"zTXt", b"Raw profile type exif\0\0" + zlib.compress(text))
    add("orientation/raw-profile", png(samples, 2, 8, before=profile))
    long_xmp = b"<tiff:Orientation>6</tiff:Orientation>" + b" " * 9_000_000
    element = chunk(b"iTXt", b"XML:com.adobe.xmp" + bytes(5) + long_xmp)
    add("orientation/xmp-png", png(samples, 2, 8, before=element), turned_png)
    attribute = b'<x tiff:Orientation="6"/>'
    turned_webp = encode(RGB, "WEBP", exif=exif)
    add("orientation/xmp-webp", encode(RGB, "WEBP", xmp=attribute), turned_webp)
    xmp_jpeg = with_app1(JPEG, b"http://ns.adobe.com/xap/1.0/\0" + attribute)
    add("orientation/xmp-jpeg", xmp_jpeg, with_app1(JPEG, exif))
    add("orientation/exif-over-xmp", with_app1(xmp_jpeg, b"Exif\0\0" + tiff(1)))


def add_quirks():
    samples = noise(3)
    clean_png, webp = png(samples, 2, 8), encode(RGB, "WEBP")
    for kind, clean in {"jpeg": JPEG, "png": clean_png, "webp": webp}.items():
        add(f"quirk/trailer-{kind}", clean + b"\0\0\0\x18ftypmp42\xff\xd8\xff" * 40, clean)
    add("quirk/mpo", encode(RGB, "MPO", save_all=True, append_images=[img("RGB")]))
    add("quirk/between-markers", JPEG.replace(b"\xff\xdb", b"junk\xff\xdb", 1), JPEG)
    add("quirk/before-end", JPEG[:-2] + bytes(30) + JPEG[-2:], JPEG)
    add("quirk/jfif-version", JPEG.replace(b"JFIF\0\1", b"JFIF\0\2"), JPEG)
    add("quirk/scan-parameters", JPEG.replace(b"\x11\0\x3f\0", b"\x11\0\0\0", 1), JPEG)
    for at, exif in enumerate([b"", tiff(6)[:12], b"MM\0*\xff\xff\xff\xf0", random.bytes(99)]):
        add(f"quirk/exif-jpeg-{at}", with_app1(JPEG, b"Exif\0\0" + exif), JPEG)
        add(f"quirk/exif-png-{at}", png(samples, 2, 8, before=chunk(b"eXIf", exif)), clean_png)
    for kind, extra in {
        "crc": chunk(b"tEXt", b"a\0b")[:-4] + bytes(4),
        "profile": chunk(b"iCCP", b"icc\0\0not deflate"),
        "text": chunk(b"zTXt", b"a\0\0not deflate"),
        "gamma": chunk(b"gAMA", b"\0\0\0\1") * 2,
        "private": chunk(b"prVW", bytes(99)) * 1200,
    }.items():
        add(f"quirk/ancillary-{kind}", png(samples, 2, 8, False, extra, extra), clean_png)


def add_wrong_endings():
    """All of the pixels are there."""
    clean, progressive = png(noise(3), 2, 8), cjpeg("-progressive")
    interlaced = png(noise(1, 2), 0, 2, interlaced=True)
    for cut in (1, 12, 14, 16, 19):  # in IEND, in the last CRC, and in zlib's checksum
        add(f"quirk/png-cut-{cut}", clean[:-cut], clean)
        add(f"quirk/interlaced-cut-{cut}", interlaced[:-cut], interlaced)
    add("quirk/png-junk-for-end", clean[:-12] + bytes(40), clean)
    add("quirk/png-wrong-crc", clean[:-16] + bytes(4) + clean[-12:])
    add("quirk/png-long-chunk", clean[:33] + b"\x7f\xff\xff\xff" + clean[37:], clean)
    add("quirk/png-unknown-critical", clean[:33] + chunk(b"ABCD", b"1") + clean[33:])
    for name, jpeg in {"baseline": JPEG, "progressive": progressive}.items():
        add(f"quirk/{name}-no-end", jpeg[:-2], jpeg)
        add(f"quirk/{name}-half-end", jpeg[:-1], jpeg)
        add(f"quirk/{name}-zeros-for-end", jpeg[:-2] + bytes(999), jpeg)
    add("quirk/jpeg-start-for-end", JPEG[:-2] + JPEG[:2], JPEG)
    webp = encode(RGBA, "WEBP", lossless=True)
    add("quirk/webp-long-riff", webp[:4] + struct.pack("<I", len(webp) + 100) + webp[8:], webp)
    opaque = encode(Image.open(io.BytesIO(webp)).convert("RGB"), "PNG")
    add("quirk/webp-alpha-flag", webp[:24] + bytes([webp[24] & ~0x10]) + webp[25:], opaque)


RGB, RGBA = img("RGB"), img("RGBA")
JPEG = encode(RGB, "JPEG")
add_pngs()
add_jpegs()
add_webps()
add_orientations()
add_quirks()
add_wrong_endings()
for kind in ("PDF", "ICO"):
    write(f"other/{kind}", encode(RGB, kind))
huge = chunk(b"IHDR", struct.pack(">II5B", 20000, 20000, 8, 2, 0, 0, 0))
write("huge-header.png", png(noise(3), 2, 8)[:8] + huge + png(noise(3), 2, 8)[33:])
