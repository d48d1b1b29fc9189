"""Varied strings for tokenizers: prose, code, many scripts, emoji, marks and odd white space."""

import random
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

PHRASES = [
    "I don't think they've said we'll go; HE'S sure it isn't 3,141.59 or 1000000, I'm told.",
    "Größere Äpfel wären süß, à côté de l'hôtel où le garçon naïf dîne. İstanbul'da ılık ǅ ẞ",
    "Сегодня утром шёл дождь, и ёжик ушёл домой. ΟΔΟΣ Σήμερα βρέχει στην πόλη",
    "今天早上下雨了，我们坐火车去北京。明日は東京でカレーを食べます。ｶﾞｷﾞｸﾞ ＡＢＣ１２３ ㍿ ㋿",
    "오늘 아침에 비가 왔습니다. ㄱㅏ Hôm nay trời mưa rất lớn ở Hà Nội",
    "أَمطرت السماء هذا الصباح ١٢٣ ﷺ הַבֹּקֶר ירד גשם امروز باران می\u200cبارد",
    "आज सुबह क़िले में बारिश हुई। আজ বৃষ্টি হয়েছে இன்று மழை பெய்தது เช้านี้ฝนตกน้ำท่วม",
    "👩\u200d👩\u200d👧 👍🏽 🇳🇿🇯🇵 ❤\ufe0f 1\ufe0f\u20e3 ™© 🫠 🤖🤖 ½ x² ﬁne Ⅷ … “so” — €5 𝔸𝕓",
]
SPACES = [" "] * 24 + ["", "", "", "  ", "\n", "\n\n", "\r\n", "\t", " \n ", "      "]
SPACES += list(
    "\r\v\f\x1c\x85\xa0\u1680\u180e\u2003\u200b\u2028\u202f\u3000\ufeff\u2581\0\xad\ufffd"
)
BLOCKS = [(0, 0x80), (0x80, 0x250), (0x250, 0x3400), (0x3400, 0xD800), (0xF800, 0x10000)]
BLOCKS += [(0x10000, 0x20000), (0x1F300, 0x1FB00), (0x20000, 0x30000), (0xE0000, 0xE0200)]


@cache
def source_lines() -> list[str]:
    """This repository's own prose and code."""
    paths = sorted(
        [*ROOT.glob("docs/*.md"), *ROOT.glob("core/ops/*.c"), *ROOT.glob("spec/*/*.lua")]
    )
    return [line for path in paths for line in path.read_text().splitlines() if line]


def characters(rng: random.Random) -> str:
    """Neighbours in a block, without those that Python's Unicode has not assigned."""
    start = rng.randrange(*rng.choice(BLOCKS))
    codes = [start + rng.randrange(48) for _ in range(rng.randint(1, 6))]
    text = "".join(chr(code) for code in codes if not 0xD800 <= code < 0xE000)
    return "".join(c for c in text if unicodedata.category(c) != "Cn")


def fragment(rng: random.Random, special: Sequence[str]) -> str:
    words = rng.choice(PHRASES if rng.random() < 0.6 else source_lines()).split(" ")
    start = rng.randrange(len(words))
    text = " ".join(words[start : start + rng.randint(1, 6)])
    kind = rng.randrange(16)
    if kind < 3:
        return characters(rng)
    if kind == 3 and special:
        token = rng.choice(special)
        return rng.choice([token, token, token, token[:-1], token.upper()])
    if kind == 4:
        return text + "".join(chr(rng.randrange(0x300, 0x370)) for _ in range(rng.randint(1, 3)))
    if kind == 5:
        return unicodedata.normalize("NFD", text)
    if kind == 6:
        return text[: rng.randint(1, 2)] * rng.choice([2, 3, 5, 9, 17, 110])
    if kind == 7:
        return str(rng.randrange(10 ** rng.randint(1, 12)))
    return text.upper() if kind == 8 else text


def varied_texts(count: int, special: Sequence[str], seed: int, longest: int = 8) -> list[str]:
    rng = random.Random(seed)

    def text() -> str:
        parts = [
            rng.choice(SPACES) + fragment(rng, special) for _ in range(rng.randint(0, longest))
        ]
        return "".join(parts)[rng.randrange(2) :] + rng.choice(["", "", rng.choice(SPACES)])

    return [text() for _ in range(count)]
