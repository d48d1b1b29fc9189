"""Compares spectra with librosa, and the features of speech models with transformers."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import librosa
import numpy as np
import soundfile
import torch
import transformers
from common import Array, Score, lua_string, run_tensa
from huggingface_hub import hf_hub_download

RATE = 16000
STFTS: list[dict[str, Any]] = [
    {},
    {"n_fft": 400, "hop_length": 160},
    {"n_fft": 401, "window": "hamming"},
    {"n_fft": 512, "window": "boxcar", "center": False},
    {"n_fft": 3375, "hop_length": 130},
]
MELS: list[dict[str, Any]] = [
    {"rate": 22050, "n_fft": 2048},
    {"rate": 16000, "n_fft": 400, "n_mels": 80},
    {"rate": 44100, "n_fft": 1023, "n_mels": 40, "fmin": 27.5, "fmax": 12000},
]
# Each config is tried with each of these changes.
CHANGES: list[dict[str, Any]] = [
    {},
    {"return_attention_mask": True, "padding_value": 0.01},
    {"padding_side": "left"},
]
TOLERANCES = {"input_features": 1e-4, "input_values": 1e-5, "attention_mask": 0}


def lua_table(options: dict[str, Any]) -> str:
    return "{" + ", ".join(f"{key} = {json.dumps(value)}" for key, value in options.items()) + "}"


def check_relative(score: Score, name: str, got: list[Array], expected: list[Array]) -> None:
    """Measures each difference against the largest magnitude in its array."""
    scales = [np.abs(array).max() for array in expected]
    # Score takes real arrays, and a complex64 is two float32.
    got, expected = (
        [np.ascontiguousarray(a / s).view(a.real.dtype) for a, s in zip(side, scales, strict=True)]
        for side in (got, expected)
    )
    score.check(name, got, expected, 5e-6)


def compare_spectra(score: Score, samples: Array, device: str) -> None:
    calls = [f'require "tensa.audio".stft(input(0), {lua_table(o)})' for o in STFTS]
    expected = [librosa.stft(samples, pad_mode="reflect", **options) for options in STFTS]
    check_relative(score, "stft", run_tensa(calls, device, [samples]), expected)
    calls = [f'require "tensa.audio".mel_filters{lua_table(options)}' for options in MELS]
    renamed = [{key.replace("rate", "sr"): o[key] for key in o} for o in MELS]
    expected = [librosa.filters.mel(**options) for options in renamed]
    check_relative(score, "mel_filters", run_tensa(calls, device), expected)


def call(config: Path, paths: list[Path], output: str) -> str:
    options = ', long = "truncate"'
    processor = f"preprocess.from_config({lua_string(config)}, {{device = device{options}}})"
    return f"{processor}{{{', '.join(map(lua_string, paths))}}}.{output}"


def extract(extractor: Any, clips: list[Array]) -> Any:
    is_whisper = isinstance(extractor, transformers.WhisperFeatureExtractor)
    return extractor(
        clips,
        sampling_rate=RATE,
        padding="max_length" if is_whisper else "longest",
        return_attention_mask=extractor.return_attention_mask,
        return_tensors="np",
    )


def compare_config(score: Score, config: Path, samples: Array, device: str, folder: Path) -> None:
    """Tries the recording alone, and in a batch with an excerpt, 31 seconds and silence."""
    clips = [samples, samples[5000:28457], np.resize(samples, 31 * RATE), np.zeros(99, np.float32)]
    paths = [folder / f"{position}.wav" for position in range(len(clips))]
    for path, clip in zip(paths, clips, strict=True):
        soundfile.write(path, clip, RATE, subtype="FLOAT")
    for change in CHANGES:
        settings = json.loads(config.read_bytes()) | change
        (folder / "preprocessor_config.json").write_text(json.dumps(settings))
        extractor = transformers.AutoFeatureExtractor.from_pretrained(folder)
        alone, batch = extract(extractor, clips[:1]), extract(extractor, clips)
        for name in batch:
            got = run_tensa([call(folder, paths[:1], name), call(folder, paths, name)], device)
            label = f"{config.name} {lua_table(change)} {name}"
            score.check(label, got, [alone[name], batch[name]], TOLERANCES[name])


def compare_transcripts(score: Score, name: str, speech: Path, samples: Array, device: str) -> None:
    config = Path(hf_hub_download(name, "preprocessor_config.json"))
    processor = transformers.AutoProcessor.from_pretrained(name)
    [got] = run_tensa([call(config, [speech], "input_features")], device)
    expected = extract(processor.feature_extractor, [samples]).input_features
    score.check(f"{name} features", [got], [expected], TOLERANCES["input_features"])
    model = transformers.WhisperForConditionalGeneration.from_pretrained(name)
    heard, reference = (model.generate(torch.from_numpy(x)).numpy() for x in (got, expected))
    score.check(f"{name} tokens", [heard], [reference])
    print(" ", processor.decode(heard[0], skip_special_tokens=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--speech", type=Path, required=True, help="a few seconds, at 16 kHz")
    parser.add_argument("--configs", type=Path, nargs="*", default=[])
    parser.add_argument("--whisper", metavar="MODEL", help="a model on the hub, to transcribe with")
    options = parser.parse_args()
    samples, _ = librosa.load(options.speech, sr=RATE)
    score = Score()
    compare_spectra(score, samples, options.device)
    for config in options.configs:
        with tempfile.TemporaryDirectory() as folder:
            compare_config(score, config, samples, options.device, Path(folder))
    if options.whisper:
        compare_transcripts(score, options.whisper, options.speech, samples, options.device)
    score.finish()


if __name__ == "__main__":
    main()
