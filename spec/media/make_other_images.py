"""Writes TIFF, GIF, BMP, Netpbm, HEIC and AVIF images, as image_cases.py describes."""

import struct
import subprocess

import numpy as np
from image_cases import FOLDER, HEIGHT, MODES, WIDTH, add, encode, expect, img, noise, random, write
from PIL import Image

RGB, RGBA = img("RGB"), img("RGBA")


def as_png(samples):
    return encode(Image.fromarray(samples.astype(np.uint8).squeeze()), "PNG")


def tiff(blocks, tags):
    """Big-endian, with every tag as a list of longs."""
    offsets, counts = (324, 325) if 322 in tags else (273, 279)
    sizes = [len(block) for block in blocks]
    starts = list(8 + np.cumsum([0, *sizes[:-1]]))
    tags = {256: [WIDTH], 257: [HEIGHT], offsets: starts, counts: sizes, **tags}
    data, entries = b"".join(blocks), b""
    for tag, values in sorted(tags.items()):
        entries += struct.pack(">HHI", tag, 4, len(values))
        entries += struct.pack(">I", values[0] if len(values) == 1 else 8 + len(data))
        data += struct.pack(f">{len(values)}I", *values)
    return (
        b"MM\0*"
        + struct.pack(f">I{len(data)}sH", 8 + len(data), data, len(tags))
        + entries
        + bytes(4)
    )


def add_tiffs():
    for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "YCbCr"):
        image = img(mode) if mode in ("LA", "RGBA", "CMYK") else RGB.convert(mode)
        extra = {"1": ["group4"], "RGB": ["jpeg"], "YCbCr": ["jpeg"]}.get(mode, ["raw"])
        for compression in ["tiff_lzw", "packbits", "tiff_adobe_deflate", *extra]:
            add(f"tiff/{mode}-{compression}", encode(image, "TIFF", compression=compression))
    add("tiff/pages", encode(RGB, "TIFF", save_all=True, append_images=[img("RGB")]))
    for mode in ("I", "F"):
        add(f"tiff/levels-{mode}", encode(img("L").convert(mode), "TIFF"))
    write("floats.tif", encode(Image.new("F", (4, 4), 0.5), "TIFF"))
    for turn in range(2, 9):
        exif = Image.Exif()
        exif[274] = turn
        add(
            f"tiff/turn-{turn}",
            encode(RGB, "TIFF", tiffinfo={274: turn}),
            encode(RGB, "PNG", exif=exif),
        )
    rgba = {258: [8] * 4, 262: [2], 277: [4]}
    add("tiff/premultiplied", tiff([RGBA.tobytes()], {**rgba, 338: [1]}))
    add("tiff/padded", tiff([RGBA.tobytes()], {**rgba, 338: [0]}))
    add("tiff/white-is-zero", tiff([random.bytes(27 * HEIGHT)], {258: [4], 262: [0]}))
    deep = noise(4, 16)
    padded = np.pad(deep, [(0, 11), (0, 11), (0, 0)]).astype(">u2")
    tiles = [
        padded[y : y + 16, x : x + 32, c].tobytes()
        for c in range(4)
        for y in (0, 16, 32)
        for x in (0, 32)
    ]
    layout = {258: [16] * 4, 284: [2], 322: [32], 323: [16], 338: [2]}
    add("tiff/deep-planar-tiles", tiff(tiles, {**rgba, **layout}), as_png(deep >> 8))
    expect("tiff/deep-planar-tiles", "rgba16", deep)
    add(
        "tiff/deep-gray",
        tiff([deep[..., 0].astype(">u2").tobytes()], {258: [16], 262: [1]}),
        as_png(deep[..., 0] >> 8),
    )
    write(
        "missing-strip.tif", tiff([RGBA.tobytes()] * 2, {**rgba, 257: [3 * HEIGHT], 278: [HEIGHT]})
    )
    write("large/tiff", tiff([bytes(9)], {**rgba, 256: [60000], 257: [60000]}))


def add_gifs():
    indexed = RGB.convert("P")
    add("gif/plain", plain := encode(indexed, "GIF", interlace=False))
    add("gif/gray", encode(img("L"), "GIF"))
    add("gif/interlaced-transparent", encode(indexed, "GIF", interlace=True, transparency=100))
    add("gif/animated", encode(indexed, "GIF", save_all=True, append_images=[img("L")]))
    add("gif/larger-screen", plain[:6] + struct.pack("<HH", 70, 40) + plain[10:])
    add("gif/no-end", plain[:-2])
    at = plain.index(b",\0\0\0\0")
    add("gif/filler", plain[:at] + bytes(3) + plain[at:])
    write("large/gif", plain[:6] + b"\xff" * 4 + plain[10:])


def bmp(depth, encoding, pixels, table=b"", height=HEIGHT, width=WIDTH):
    info = struct.pack("<IiiHHI20x", 40, width, height, 1, depth, encoding)
    return b"BM" + struct.pack("<I4xI", 0, 54 + len(table)) + info + table + pixels


def add_bmps():
    for mode in ("1", "L", "P", "RGB", "RGBA"):
        add(f"bmp/{mode}", encode(RGBA.convert(mode), "BMP"))
    words = random.bytes(108 * HEIGHT)
    add("bmp/555-top-down", bmp(16, 0, words, height=-HEIGHT))
    add("bmp/565", bmp(16, 3, words, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)))
    add("bmp/4-bits", bmp(4, 0, words, random.bytes(64)))
    rows = (b"\x31\x5a\0\4abcd\0\0" for _ in range(HEIGHT))
    add("bmp/runs-8", bmp(8, 1, b"".join(rows) + b"\0\1", random.bytes(1024)))
    rows = (b"\x2d\x5a\0\x08abcd\0\0" for _ in range(HEIGHT))
    add("bmp/runs-4", bmp(4, 2, b"".join(rows) + b"\0\1", random.bytes(64)))
    os2 = struct.pack("<I4xIIHHHH", 0, 26, 12, WIDTH, HEIGHT, 1, 24)
    add("bmp/os2", b"BM" + os2 + random.bytes(160 * HEIGHT))
    write("large/bmp", bmp(8, 1, b"\0\1", bytes(1024), 60000, 60000))


def add_netpbms():
    for mode in ("1", "L", "RGB"):
        add(f"netpbm/{mode}", encode(RGB.convert(mode), "PPM"))
    size = b"\r\n# a comment\n%d\t%d " % (WIDTH, HEIGHT)
    add("netpbm/text-bits", b"P1" + size + b"".join(b"%d" % bit for bit in noise(1, 1).flat))
    for white in (6, 255, 1000, 65535):
        samples = random.integers(0, white + 1, HEIGHT * WIDTH * 3)
        header = size + b"%d\n" % white
        add(
            f"netpbm/raw-{white}",
            b"P6" + header + samples.astype(">u2" if white > 255 else "u1").tobytes(),
        )
        add(f"netpbm/text-{white}", b"P3" + header + b" ".join(b"%d" % value for value in samples))
    deep = noise(1, 16)
    add(
        "netpbm/deep-gray",
        b"P5" + size + b"65535\n" + deep.astype(">u2").tobytes(),
        as_png(deep >> 8),
    )
    write("large/netpbm", b"P4 60000 60000 ")


def encoded_by(*command):
    write("source.png", encode(RGBA, "PNG"))
    subprocess.run(command, cwd=FOLDER, check=True, capture_output=True)
    return (FOLDER / command[-1]).read_bytes()


def add_heifs():
    """These are lossless, so the reference is what was encoded."""
    lossless = ["-L", "-p", "chroma=444", "-p", "preset=ultrafast", "--matrix_coefficients=0"]
    encoded_by("heif-enc", *lossless, "source.png", "-o", "lossless.heic")
    for turn, options in {1: [], 8: ["--irot", "1"], 7: ["--irot", "1", "--imir", "1"]}.items():
        exif = Image.Exif()
        exif[274] = turn
        avif = encoded_by("avifenc", "-l", "-s", "10", *options, "source.png", "out.avif")
        add(f"avif/turn-{turn}", avif, encode(RGBA, "PNG", exif=exif))


add_tiffs()
add_gifs()
add_bmps()
add_netpbms()
add_heifs()
write("transparent.png", encode(RGBA, "PNG"))
laid_over = Image.alpha_composite(Image.new("RGBA", RGBA.size, (255, 128, 7, 255)), RGBA)
for variant, mode in MODES.items():
    expect("transparent.png", variant, laid_over.convert(mode))
