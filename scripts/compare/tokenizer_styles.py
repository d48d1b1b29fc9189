"""Tokenizers in the styles of well-known models, trained here on generated text."""

import base64
import itertools
import json
import struct
from collections.abc import Sequence
from typing import Any

from text_samples import PHRASES, source_lines
from tokenizers import Tokenizer, pre_tokenizers, trainers

Json = dict[str, Any]

LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
CLIP_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
SMALL_MAP = {"ﬁ": "fi", "™": "TM", "e\u0301": "é", "Ａ": "A", "\n": " ", "\t": " ", "\xad": ""}


def precompiled(rules: dict[str, str]) -> Json:
    """SentencePiece's map: a double array, where a child is at its parent's base XOR its byte."""
    units, bases, pool = {0: 0}, set(), bytearray()

    def place(position: int, rest: dict[bytes, str]) -> None:
        labels = sorted({key[0] if key else 0 for key in rest})
        free = (b for b in itertools.count(1) if b not in bases)
        base = next(b for b in free if all(b ^ label not in units for label in labels))
        bases.add(base)
        units[position] |= (position ^ base) << 10 | (b"" in rest) << 8
        units.update({base ^ label: label or 1 << 31 | len(pool) for label in labels})
        if b"" in rest:
            pool.extend(rest[b""].encode() + b"\0")
        for label in filter(None, labels):
            place(
                base ^ label,
                {key[1:]: new for key, new in rest.items() if key[:1] == bytes([label])},
            )

    place(0, {old.encode(): new for old, new in rules.items()})
    trie = [units.get(position, 1 << 31) for position in range((max(*units, *bases) | 255) + 1)]
    packed = struct.pack(f"<{len(trie) + 1}I", 4 * len(trie), *trie) + pool
    return part("Precompiled", precompiled_charsmap=base64.b64encode(packed).decode())


def part(kind: str, **settings: object) -> Json:
    return {"type": kind, **settings}


def replace(old: str, new: str, kind: str = "String") -> Json:
    return part("Replace", pattern={kind: old}, content=new)


def split(old: str, behavior: str, kind: str = "Regex", invert: bool = False) -> Json:
    return part("Split", pattern={kind: old}, behavior=behavior, invert=invert)


def byte_level(regex: bool = True, space: bool = False, trim: bool = False) -> Json:
    return part("ByteLevel", add_prefix_space=space, trim_offsets=trim, use_regex=regex)


def metaspace(scheme: str = "always", splits: bool = True) -> Json:
    return part("Metaspace", replacement="▁", prepend_scheme=scheme, split=splits)


def template(single: str, pair: str) -> Json:
    """Items are A, B, or the position of a token in SPECIAL; each may end in :TYPE."""

    def item(text: str) -> Json:
        name, _, type_id = text.partition(":")
        kind = "Sequence" if name in "AB" else "SpecialToken"
        return {kind: {"id": name, "type_id": int(type_id or 0)}}

    tokens = {str(i): {"id": str(i), "ids": [i], "tokens": [s]} for i, s in enumerate(SPECIAL)}
    items = {"single": list(map(item, single.split())), "pair": list(map(item, pair.split()))}
    return part("TemplateProcessing", special_tokens=tokens, **items)


SPECIAL = ["<unk>", "<s>", "</s>", "<pad>"]
# Each is its content and the flags that are set.
ADDED = [
    "<mask> lstrip special",
    "<|end|> rstrip special",
    "Tensa normalized",
    "the single_word",
    "<|",
]
BPE = part("BPE", vocab={}, merges=[])
FALLBACK = BPE | {"unk_token": "<unk>", "fuse_unk": True, "byte_fallback": True}
UNIGRAM = part("Unigram", vocab=[["<unk>", 0]], unk_id=0)
WORDPIECE = part(
    "WordPiece",
    vocab={},
    unk_token="<unk>",
    continuing_subword_prefix="##",
    max_input_chars_per_word=100,
)
BERT = part(
    "BertNormalizer", clean_text=True, handle_chinese_chars=True, strip_accents=None, lowercase=True
)
CLASSIC = {"cls": ["<s>", 1], "sep": ["</s>", 2]}
ROBERTA = part("RobertaProcessing", trim_offsets=True, add_prefix_space=True, **CLASSIC)
OPENING = template("1 A", "1 A 1:1 B:1")
UNMARK = [replace("▁", " "), part("ByteFallback"), part("Fuse")]
UNMARK_FIRST = [*UNMARK, part("Strip", content=" ", start=1, stop=0)]

# The normalizers, pre-tokenizers, model, post-processors and decoders of each.
STYLES: dict[str, tuple[list[Json], list[Json], Json, list[Json], list[Json]]] = {
    "bert": (
        [BERT],
        [part("BertPreTokenizer")],
        WORDPIECE,
        [part("BertProcessing", **CLASSIC)],
        [part("WordPiece", prefix="##", cleanup=True)],
    ),
    "roberta": ([], [byte_level(space=True)], BPE, [ROBERTA], [byte_level()]),
    "xlm_r": (
        [precompiled(SMALL_MAP), replace(" {2,}", " ", "Regex")],
        [part("WhitespaceSplit"), metaspace()],
        UNIGRAM,
        [template("1 A 2", "1 A 2 2 B 2")],
        [metaspace()],
    ),
    "llama2": (
        [part("Prepend", prepend="▁"), replace(" ", "▁")],
        [],
        FALLBACK,
        [OPENING],
        UNMARK_FIRST,
    ),
    "mistral": ([], [metaspace("first", splits=False)], FALLBACK, [OPENING], UNMARK_FIRST),
    "llama3": (
        [],
        [split(LLAMA3_WORDS, "Isolated"), byte_level(regex=False)],
        BPE | {"ignore_merges": True},
        [byte_level(), OPENING],
        [byte_level()],
    ),
    "qwen": (
        [part("NFC")],
        [split(LLAMA3_WORDS.replace("{1,3}", ""), "Isolated"), byte_level(regex=False)],
        BPE,
        [byte_level()],
        [byte_level()],
    ),
    "gemma": (
        [replace(" ", "▁")],
        [split(" ", "MergedWithPrevious", "String")],
        FALLBACK,
        [OPENING],
        UNMARK,
    ),
    "clip": (
        [part("NFC"), replace(r"\s+", " ", "Regex"), part("Lowercase")],
        [split(CLIP_WORDS, "Removed", invert=True), byte_level()],
        BPE | {"unk_token": "<unk>", "end_of_word_suffix": "</w>"},
        [ROBERTA | {"trim_offsets": False}],
        [byte_level()],
    ),
    # The rest are no model's. They use the components that those above leave out.
    "word_level": (
        [part("NFKD"), part("StripAccents"), part("Strip", strip_left=True, strip_right=True)],
        [part("Whitespace"), part("Digits", individual_digits=False)],
        part("WordLevel", vocab={}, unk_token="<unk>"),
        [],
        [],
    ),
    "unigram_bytes": (
        [part("Nmt"), part("NFKC")],
        [
            part("Punctuation", behavior="MergedWithPrevious"),
            metaspace("first"),
            part("Digits", individual_digits=True),
        ],
        UNIGRAM | {"byte_fallback": True},
        [template("A 2", "A 2 B 2")],
        [part("ByteFallback"), metaspace("never")],
    ),
    "affixed_bpe": (
        [part("NFD"), replace(r"^\w\b|x*$", "_", "Regex")],
        [
            part("CharDelimiterSplit", delimiter=" "),
            split(r"[^(\s|[.,\u00e9])]\W", "Contiguous"),
            split(r"\d*", "MergedWithNext"),
        ],
        BPE
        | {"unk_token": "<unk>", "continuing_subword_prefix": "##", "end_of_word_suffix": "</w>"},
        [],
        [part("BPEDecoder", suffix="</w>")],
    ),
}


def sequence(key: str, parts: Sequence[Json]) -> Json | None:
    return part("Sequence", **{key: parts}) if len(parts) > 1 else parts[0] if parts else None


def trainer(model: Json, size: int, is_byte_level: bool) -> Any:
    common = {"vocab_size": size, "show_progress": False, "special_tokens": SPECIAL}
    if model["type"] == "Unigram":
        return trainers.UnigramTrainer(unk_token="<unk>", **common)
    if model["type"] == "WordLevel":
        return trainers.WordLevelTrainer(**common)
    if model["type"] == "WordPiece":
        return trainers.WordPieceTrainer(limit_alphabet=size // 3, **common)
    affixes = {key: value for key, value in model.items() if key.endswith("fix")}
    alphabet = pre_tokenizers.ByteLevel.alphabet() if is_byte_level else []
    limit = 256 if is_byte_level else size // 5
    return trainers.BpeTrainer(
        initial_alphabet=alphabet, limit_alphabet=limit, max_token_length=12, **affixes, **common
    )


def generate(style: str, size: int) -> Json:
    normalizers, splitters, model, processors, decoders = STYLES[style]
    document: Json = {
        "normalizer": sequence("normalizers", normalizers),
        "pre_tokenizer": sequence("pretokenizers", splitters),
        "model": model,
        "post_processor": sequence("processors", processors),
        "decoder": sequence("decoders", decoders),
    }
    tokenizer = Tokenizer.from_str(json.dumps(document))
    corpus = PHRASES[: size // 100] * 5 + source_lines()[: size // 2]
    tokenizer.train_from_iterator(corpus, trainer(model, size, byte_level() in decoders))
    document = json.loads(tokenizer.to_str())
    vocabulary = document["model"]["vocab"]
    if model.get("byte_fallback"):
        document["model"]["byte_fallback"] = True
        for name in (f"<0x{byte:02X}>" for byte in range(256)):
            if isinstance(vocabulary, list):
                vocabulary.append([name, -99.0])
            else:
                vocabulary[name] = len(vocabulary)
    for content, *flags in map(str.split, ADDED):
        names = ["special", "normalized", "lstrip", "rstrip", "single_word"]
        document["added_tokens"].append(
            {"id": 0, "content": content} | {name: name in flags for name in names}
        )
    renumbered: Json = json.loads(Tokenizer.from_str(json.dumps(document)).to_str())
    return renumbered
