"""The years that a support or licence line covers, read from its description."""

import re
from functools import lru_cache

from domain.base import knowledge

_WORDS = knowledge("scoring", "prices")["terms"]
_YEAR, _MONTH = _WORDS["year"], _WORDS["month"]
# The first spelling of a number counts ("two years"); the others are ordinals ("second year").
_DIGITS = {
    word: number + ("th" if place else "")
    for number, words in _WORDS["numbers"].items()
    for place, word in enumerate(words)
}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_DIGITS)})\b")
_NTH = r"\d\d?(?:st|nd|rd|th)"
_JOIN = r" ?(?:,|&|\+|/|and|en|und|to|through|-|–) ?"
_NAMED_YEARS = re.compile(
    rf"\b((?:{_NTH}(?: year)?{_JOIN}){{0,6}}{_NTH})[ -](?:{_YEAR})\b"
    rf"|(?<!\d )(?<!\d-)\b(?:years?|yrs?|jaar|jahre?) ?(\d\d?(?:{_JOIN}(?:year )?\d\d?){{0,6}})\b(?![x×])"
)
_TERM = re.compile(rf"(?<![\w.])(\d\d?)[ -]?(?:(?:additional|further|extra|more) )?(?:({_MONTH})|{_YEAR})\b")
_LONGEST_TEXT = 500


@lru_cache(maxsize=8192)
def _plain(text: str) -> str:
    return _NUMBER_WORD.sub(lambda found: _DIGITS[found[0]], " ".join(text[:_LONGEST_TEXT].casefold().split()))


def _in_years(term: re.Match[str]) -> float:
    return int(term[1]) / (12 if term[2] else 1)


def is_perpetual(description: str) -> bool:
    return bool(re.search(_WORDS["perpetual"], _plain(description)))


def term_years(description: str) -> float | None:
    """The length of a term such as "3 yr" or "36 months"."""
    term = _TERM.search(_plain(description))
    return (_in_years(term) or None) if term else None


def extension_years(description: str, included: float | None) -> tuple[int, ...]:
    """The years of ownership that an option adds to the `included` ones; none where its words leave that in doubt."""
    text = _plain(description)
    if named := _NAMED_YEARS.search(text):
        listed = named[1] or named[2]
        years = sorted({int(number) for number in re.findall(r"\d+", listed)})
        return tuple(range(years[0], years[-1] + 1) if re.search("to|through|-|–", listed) else years)
    terms = list(_TERM.finditer(text))
    if included is None or not terms or not re.search(_WORDS["extension"], text):
        return ()  # such as an uplift in service level for the years that are already covered
    term, start = max(terms, key=_in_years), int(included)
    length = int(_in_years(term))
    if re.search(r"\b(?:to|tot|auf) $", text[: term.start()]) or "total" in text:
        return tuple(range(start + 1, length + 1))
    if length <= included or re.search(r"additional|further|extra|more|\bby\b|\+", text):
        return tuple(range(start + 1, start + length + 1))
    # "5-year extended warranty" on three included years names the whole term.
    return tuple(range(start + 1, length + 1))
