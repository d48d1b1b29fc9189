"""Compares every audio family with transformers. With --record, also writes the samples of its
results that spec/preprocess/audio_families_spec.lua checks."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import transformers
from common import Array, Score, lua_string, run_tensa

RECORD = Path(__file__).parents[2] / "spec/preprocess/audio_families.json"
SAMPLED = 12

# Each class is tried with its defaults, and with each of these changes.
CHANGES: dict[str, list[dict[str, Any]]] = {
    "AST": [{"num_mel_bins": 40, "max_length": 100, "mean": -6, "std": 5}, {"do_normalize": False}],
    "Clap": [
        {"truncation": "rand_trunc", "frequency_min": 50, "padding": "repeat"},
        {"max_length_s": 2, "hop_length": 320, "fft_window_size": 512, "padding": "pad"},
    ],
    "Clvp": [{"feature_size": 3, "mel_norms": [-2, 4, 5], "default_audio_length": 1}],
    "Dac": [{"sampling_rate": 44100, "hop_length": 320, "padding_side": "left"}],
    "Dia": [{"hop_length": 100, "padding_value": 0.5}],
    "Encodec": [{"chunk_length_s": 0.3, "overlap": 0.01}, {"padding_side": "left"}],
    "Parakeet": [{"feature_size": 128}, {"preemphasis": None, "n_fft": 400, "hop_length": 100}],
    "SeamlessM4T": [{"padding_value": 1, "sampling_rate": 22050}],
    "Speech2Text": [{"normalize_vars": False}, {"do_ceptral_normalize": False}],
    "SpeechT5": [{"do_normalize": True}, {"return_attention_mask": False}],
    "Wav2Vec2": [{"return_attention_mask": True}],
    "Whisper": [{"feature_size": 128, "chunk_length": 1, "return_attention_mask": True}],
}
PADDING = {"AST": None, "Clap": None, "Clvp": "max_length", "Whisper": "max_length"}
# These references have float32 steps of their own. So does tensa on a device.
TOLERANCES = {"Whisper": 1e-4, "SeamlessM4T": 2e-4, "Speech2Text": 2e-4, "Parakeet": 2e-3}


def synthetic(count: int) -> Array:
    """A chirp with noise, which the spec makes too."""
    at = np.arange(count, dtype=np.int64)
    noise = (at * at * 7919 + at * 104729) % 65521 / 65521 - 0.5
    return (0.3 * np.sin(at * at / 3e4) + 0.1 * noise).astype(np.float32)


def extract(name: str, settings: dict[str, Any], clips: list[Array]) -> dict[str, Array]:
    extractor = getattr(transformers, name + "FeatureExtractor")(**settings)
    options = {"sampling_rate": extractor.sampling_rate, "return_tensors": "np"}
    if padding := PADDING.get(name, True):
        options["padding"] = padding
    if name == "Whisper":
        options["return_attention_mask"] = extractor.return_attention_mask
    outputs = {key: np.asarray(value) for key, value in extractor(clips, **options).items()}
    if name == "Clap" and extractor.truncation == "fusion":
        outputs["is_longer"][:] = True  # as for one clip; of several, one is picked at random
    return outputs


def compare(score: Score, name: str, change: dict[str, Any], clips: list[Array], at: str) -> None:
    rate = getattr(transformers, name + "FeatureExtractor")(**change).sampling_rate
    with tempfile.NamedTemporaryFile("w") as config:
        json.dump({"feature_extractor_type": name + "FeatureExtractor"} | change, config)
        config.flush()
        options = '{device = device, long = "truncate"}'
        processor = f"preprocess.from_config({lua_string(config.name)}, {options})"
        inputs = ", ".join(f"input({i})" for i in range(len(clips)))
        expected = extract(name, change, clips)
        calls = [f"{processor}({{{inputs}}}, {rate}).{key}" for key in expected]
        got = run_tensa(calls, at, clips)
    label = f"{name} {json.dumps(change)} of {len(clips)}"
    tolerance = TOLERANCES.get(name, 2e-5) if at == "cpu" else 2e-2
    score.check(label, got, list(expected.values()), tolerance)


def record(name: str, change: dict[str, Any]) -> dict[str, Any]:
    outputs = {}
    for key, array in extract(name, change, [synthetic(9001), synthetic(5200)]).items():
        positions = np.arange(SAMPLED) * 1000003 % array.size
        outputs[key] = {
            "dtype": str(array.dtype),
            "shape": array.shape,
            "values": [float(f"{value:.7g}") for value in array.flat[positions].astype(float)],
            "mean": float(f"{array.mean(dtype=float):.7g}"),
        }
    rate = getattr(transformers, name + "FeatureExtractor")(**change).sampling_rate
    config = {"feature_extractor_type": name + "FeatureExtractor"} | change
    tolerance = TOLERANCES.get(name, 2e-5)
    return {"config": json.dumps(config), "rate": rate, "tolerance": tolerance, "outputs": outputs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--speech", type=Path, required=True, help="a few seconds")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    load = f'(require "tensa.audio".load({lua_string(options.speech)}))'
    speech = run_tensa([load], "cpu")[0][:90001]
    score, records = Score(), []
    for name, changes in CHANGES.items():
        for change in [{}, *changes]:
            for clips in [speech], [speech[7000:30457], speech, synthetic(777)]:
                compare(score, name, change, clips, options.device)
            records.append(json.dumps(record(name, change)))
    if options.record:
        version = json.dumps(transformers.__version__)
        cases = ",\n".join(records)
        RECORD.write_text(f'{{"transformers": {version}, "cases": [\n{cases}\n]}}\n')
    score.finish()


if __name__ == "__main__":
    main()
