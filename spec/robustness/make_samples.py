"""Writes small files in the formats that tensa reads but cannot write."""

import shutil
import sys
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

folder = Path(sys.argv[1])
shutil.copy(Path(__file__).parent.parent / "files/torch/row.pt", folder / "in.pt")
img = Image.fromarray(np.arange(9 * 12 * 3).astype(np.uint8).reshape(9, 12, 3))
for name in ["in.webp", "in.tif", "in.bmp", "in.ppm"]:
    img.save(folder / name)
img.save(folder / "in.gif", save_all=True, append_images=[img.rotate(90)], duration=100)
turned = Image.Exif()
turned[0x0112] = 6
img.save(folder / "turned.jpg", exif=turned, progressive=True)
for name in ["in.flac", "in.ogg", "in.mp3"]:
    soundfile.write(folder / name, np.sin(np.arange(4000) / 9) / 2, 16000)
