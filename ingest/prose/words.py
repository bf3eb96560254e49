"""Text into sentences and words, with numbers in figures whichever way they were written."""

import re
import unicodedata
from functools import cache
from typing import Any

from domain.base import knowledge

LONGEST_SENTENCE = 1200  # characters; anything longer is cut up, so that the work stays linear

_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "–": "-", "—": " - ", "‑": "-", "‐": "-", "−": "-", "×": " x ", "≥": ">=", "≤": "<="}
    | {"ß": "ss", "ø": "o", "ł": "l", "œ": "oe", "º": "°", "\u00ad": "", "\ufffe": "-", "→": " to ", "½": ".5"}
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?i)\bcan't", "cannot"),
        (r"(?i)\bwon't", "will not"),
        (r"n't\b", " not"),
        (r"'s\b|\(s\)", ""),
        (r"(?<=\d)'(?=\d{3})", ","),
        (r"\b(\d{1,4}) ?[xX*] ?(?=\d)|\b(\d{1,4})[xX](?=[A-Z ])", r"\1\2 x "),
        (r"(?i)(?<=[bso])(?: ?/ ?| per | a | each | every | pro | par )(?:s|sec|second|sekunde|seconde)\b", "/s"),
        (r"(?i)(?<=byte)(?: per | a | pro )(?:sec|second|sekunde|seconde)\b", "/s"),
        (r"(?i)(?<=[et])/(?:sec|second)\b", "/s"),
        (r"(?i)(?<=btu)s?(?: ?/ ?| per | an )(?:hour|hr|h)\b", "/h"),
        (r"\b([MGT])Bps\b|\b([MGT])BPS\b", r"\1\2B/s"),
        (r"\b([GT])b/s\b", r"\1bit/s"),
        (r"(?<=\d)([MGT])Bps\b", r"\1B/s"),
        (r"(?<=\d)([GT])b/s\b", r"\1bit/s"),
        (r"(?<=\d) ?Gb\b(?! ?(?:HBM|GDDR|DDR|RAM|of))", " Gbit"),
        (r"(?<=\d) ?To\b(?=[ .,;)]|$)", " TB"),
        (r"(?<=\d) Po\b", " PB"),
        (r"\.{3,}|\t", " : "),
        # An "8-GPU server" is not "8 GPU servers", nor a "64-port switch" 64 ports.
        (r"(?i)(\d|two|four|eight|ten)-(?:GPU|accelerator)\b", r"\1 xgpu"),
        (r"(?i)\b(?:dual|twin)[- ]port", "2 xport"),
        (r"(?i)\bsingle[- ]port(?= \w*[A-Z0-9])", "1 xport"),
        (r"(?i)(\d|two|four)-port\b", r"\1 xport"),
        (r"(?i)\ba pair of\b", "2"),
        (r"/-|,-(?!\d)", ""),
    )
]
_SPACED_THOUSANDS = re.compile(
    r"(?<![\d.,])\d{1,3}(?: \d{3}){1,4}(?=(?:[.,]\d\d?)? ?(?:W\b|[Ww]atts|TB|MB/s|BTU|[€$£]|[A-Z]{3}\b|[Ee]uro|kr))"
    r"|(?:(?<=[€$£R])|(?<=[€$£R] )|(?<=\b[A-Z]{3} ))\d{1,3}(?: \d{3}){1,4}(?!\d)"
)
_WORD = re.compile(
    # So is a model such as 9364E-SG2 or 6776P, though not 400G or 3000W.
    r"\d{3,5}(?:[A-FIJP-TV]\b|[A-Z]{0,2}-[A-Z]{2,6}\d*\b(?<!GPU)(?<!GB)(?<!TB))[A-Z0-9-]{0,12}"
    r"|\d{1,12}(?:[.,]\d{1,6}){0,6}"
    r"|[A-Za-z]{2,12}/[sh]\b"
    # A name such as ConnectX-7 or SYS-821GE is one word, and its digits count nothing.
    r"|[A-Z][A-Za-z0-9]{0,20}(?:-\d[A-Za-z0-9]{0,12}\b(?![ -]?(?:[.,]\d|year|month|week|day|hour|GPU))){1,4}"
    r"|(?:Rs|INR|USD|EUR|GBP|AED|SAR|CHF|R)(?=\d{1,3}[,.]\d|\d{5})"
    r"|[A-Za-z][A-Za-z0-9]{0,40}"
    r"|[<>]=?|(?<![A-Za-z])-(?![A-Za-z])|[,;:()/%+=|?°$€£₹¥]"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”)*]{0,2} (?=[\"“(*]?[A-Z0-9ÀÉÜ$€£])|\n| [•▪·] ")
_ABBREVIATION = re.compile(
    r"(?:\b(?:approx|appr|ca|max|min|avg|typ|nos?|rs|dhs?|incl|excl|inkl|zzgl|e\.g|i\.e|vs|st|dt|ref|qty|cl|sec|art"
    r"|pvt|mio|m/s|u\.s|fig|est|bzw|env|jan|feb|mar|apr|aug|sept?|oct|nov|dec)|^\W{0,3}[a-z]{0,3}[\d.]{0,6}|\b(?:zum|bis|am) \d\d?)\.$",
    re.IGNORECASE,
)


@cache
def vocabulary() -> dict[str, Any]:
    return knowledge("ingest.prose", "units")


def folded(text: str) -> str:
    """The text without accents or typographic signs."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def sentences_of(text: str) -> list[str]:
    pieces: list[str] = []
    start = 0
    for end in _SENTENCE_END.finditer(text):
        piece = text[start : end.end()].strip(" \n•▪·")
        ending = piece[-12:] if len(piece) <= 12 else "so on " + piece[-12:]
        if end[0] == " " and _ABBREVIATION.search(ending) and not piece.endswith(("No.", "no.")) | _is_answer(piece):
            continue
        if end[0] == " " and piece.endswith(("No.", "no.")) and text[end.end()].isdigit() and not _is_answer(piece):
            continue
        pieces.append(piece)
        start = end.end()
    pieces.append(text[start:].strip())
    return [piece[at : at + LONGEST_SENTENCE] for piece in pieces for at in range(0, len(piece), LONGEST_SENTENCE)]


def _is_answer(piece: str) -> bool:
    return len(piece) < 14 and piece.endswith(("No.", "Yes."))


def words_of(text: str) -> list[str]:
    """The words in their own case. Number words become figures, and "sixty (60)" one figure."""
    text = folded(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _SPACED_THOUSANDS.sub(lambda found: found[0].replace(" ", ""), text)
    return _without_repeats(_in_figures(_WORD.findall(text)))


@cache
def number_words() -> dict[str, int]:
    values = [*range(1, 21), *range(30, 100, 10)]
    lists = {language: words.split() for language, words in vocabulary()["numbers"].items()}
    known = {word: value for words in lists.values() for word, value in zip(words, values, strict=True)}
    # German and Dutch write "four-and-twenty" as one word.
    for language, one, joints in (("german", "ein", ["und"]), ("dutch", "een", ["en"])):
        for ones, first in enumerate([one, *lists[language][1:9]], start=1):
            for tens, last in zip(values[19:], lists[language][19:], strict=True):
                known |= {first + joint + last: tens + ones for joint in joints}
    del known["-"], known["onze"]  # Dutch for "our"
    return known | {"dozen": 12, "hundred": 100, "hundert": 100, "honderd": 100, "thousand": 1000}


def _in_figures(words: list[str]) -> list[str]:
    known, lower = number_words(), [word.lower() for word in words]
    result: list[str] = []
    at = 0
    while at < len(words):
        if lower[at] in known and not (lower[at] == "thousand" and result and result[-1][0].isdigit()):
            value, at = _spelled_number(lower, at)
            if result and result[-1].lower() == "a" and value >= 12:
                result.pop()
            result.append(str(value))
        elif lower[at : at + 2] in (["half", "a"], ["half", "an"]):
            if lower[at + 2 : at + 3] != ["dozen"]:
                result.append("0.5")
                at += 2
            else:
                result.append("6")
                at += 3
        elif lower[at : at + 3] == ["and", "a", "half"] and result and result[-1].isdigit():
            result[-1] += ".5"
            at += 3
        else:
            result.append(words[at])
            at += 1
    return result


def _spelled_number(lower: list[str], at: int) -> tuple[int, int]:
    """The value of the number words that start here, and where they end."""
    known = number_words()
    thousands = group = 0
    room = 10_000  # the next word must be smaller than this to belong to the same number
    while at < len(lower):
        joined = lower[at] == "and" and room >= 100 and at + 1 < len(lower) and lower[at + 1] in known
        word = lower[at + joined]
        value = known.get(word)
        if value is None:
            break
        if word == "dozen":
            return 12 * (group or 1), at + 1
        if value == 1000 and not thousands:
            thousands, group, room = (group or 1) * 1000, 0, 1000
        elif value == 100 and group < 20:
            group, room = (group or 1) * 100, 100
        elif value < room:
            group, room = group + value, 10 if value >= 20 and value % 10 == 0 else 0
        else:
            break
        at += 1 + joined
    return thousands + group, at


def _without_repeats(words: list[str]) -> list[str]:
    result: list[str] = []
    for word in words:
        result.append(word)
        if word == ")" and len(result) >= 4 and result[-3] == "(" and result[-2].isdigit():
            if result[-4].lstrip("0") == result[-2].lstrip("0"):
                del result[-3:]
    return result
