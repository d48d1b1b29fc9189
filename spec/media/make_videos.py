"""Writes FOLDER/video/NAME and FOLDER/sound/NAME with the ffmpeg command, and what that decodes
from each to FOLDER/expected: RGB frames, or interleaved float32 samples."""

import os
import subprocess
import sys
from pathlib import Path

H264 = "-c:v libx264 -preset veryfast -g 10"
VIDEOS = {
    "h264.mp4": f"{H264} -movflags faststart -map 1",
    "open-groups.mkv": f"{H264} -x264-params open-gop=1",
    "no-timestamps.avi": H264,
    "h264.ts": H264,
    "full-range.mkv": "-c:v ffv1 -color_range pc -colorspace bt709",
    "odd-size.webm": "-s 65x47 -deadline realtime -g 10",
    "animated.gif": "",
}
COPIES = {f"turned-{angle}.mp4": f"-metadata:s:v rotate={angle}" for angle in (90, 180, 270)}
SOUNDS = {
    "aac.m4a": "-movflags faststart -aac_pns 0",
    "alac.m4a": "-c:a alac",
    "aac.mka": "-c:a aac -aac_pns 0",
    "opus.webm": "",
    "vorbis.webm": "-c:a libvorbis",
    "flac.oga": "-c:a flac",
    "raw.aac": "-aac_pns 0",
    "lame.mp3": "",
    "blocks.flac": "",
}


def ffmpeg(*parts):
    subprocess.run(["ffmpeg", "-v", "error", *" ".join(parts).split()], check=True)


os.chdir(sys.argv[1])
for folder in ("expected/video", "expected/sound", "video", "sound"):
    Path(folder).mkdir(parents=True)
ffmpeg(
    "-f lavfi -i testsrc2=s=72x48:r=25:d=2",
    "-f lavfi -i aevalsrc=sin(900*t*t)/2|sin(2000*t)/4:s=48000:d=2",
    *(f"-map 0 {options} video/{name}" for name, options in VIDEOS.items()),
    *(f"-map 1 {options} sound/{name}" for name, options in SOUNDS.items()),
    f"-map 0 {H264} -vf select=lt(mod(n\\,10)\\,3) -vsync vfr uneven.mkv",
    "-map 1 -c:a libvorbis vorbis.ogg",
)
ffmpeg(
    "-i video/h264.mp4 -ss 0.6 -i video/h264.mp4",
    *(f"-map 0:v -c copy {options} video/{name}" for name, options in COPIES.items()),
    "-map 0:v -c copy -live 1 video/no-length.mkv -map 1:v -c copy edited.mp4",
)
Path("sound/chained.ogg").write_bytes(Path("vorbis.ogg").read_bytes() * 2)
flac = Path("sound/blocks.flac").read_bytes()
at = flac.index(flac[flac.index(b"\xff\xf8") :][:3], len(flac) // 2)
Path("sound/filler.flac").write_bytes(flac[:at] + bytes(77) + flac[at:])
files = [*Path("video").iterdir(), *Path("sound").iterdir()]
RAW = {"video": ":v -vsync passthrough -pix_fmt rgb24 -f rawvideo", "sound": ":a -f f32le"}
ffmpeg(
    *(f"-i {path}" for path in files),
    *(f"-map {at}{RAW[path.parent.name]} expected/{path}" for at, path in enumerate(files)),
)
