"""Compares image.load with Pillow, in all three modes. Needs Pillow, and tensa on Lua's path.

Usage: python scripts/compare/images.py FILE...
"""

import subprocess
import sys

from PIL import Image, ImageOps

LOAD = """
local pixels = require "tensa.image".decode(io.read "a", { mode = "%s" })
io.write(pixels.shape[2], " ", pixels.shape[1], "\\n", pixels:to_bytes())
"""


def matches(path: str, mode: str, pillow_mode: str) -> bool:
    with open(path, "rb") as file:
        command = ["lua5.4", "-e", LOAD % mode]
        got = subprocess.run(command, stdin=file, stdout=subprocess.PIPE).stdout
    image = ImageOps.exif_transpose(Image.open(path)).convert(pillow_mode)
    return bool(got == b"%d %d\n" % image.size + image.tobytes())


def main(paths: list[str]) -> int:
    modes = {"rgb": "RGB", "gray": "L", "rgba": "RGBA"}
    failed = 0
    for path in paths:
        differing = [mode for mode in modes if not matches(path, mode, modes[mode])]
        if differing:
            failed += 1
            print(f"{path} differs in {', '.join(differing)}")
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
