"""Puts plain letters for the ligatures, odd hyphens and known miscodings in a text layer."""

import re

_ODD = re.compile(
    "[\\x00\\x02\\xad\\u014c\\u019e\\u019f\\u01a9\\u01ab\\u200b-\\u200f\\u2010\\u2011\\u202f\\u2060\\u6600\\u7400"
    "\\ud800-\\udfff\\ufb00-\\ufb04\\ufeff\\ufffe]"
)
_PLAIN = str.maketrans(
    dict.fromkeys("\x02\ufffe\xad\u2010\u2011", "-")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {"\x00": "\ufffd", "\u202f": " ", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
# Windows' PDF printer gives Calibri's ligatures as their glyph numbers: "installaƟon", "soŌware".
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft"}
_CALIBRI_LIGATURE = re.compile("(?<=[A-Za-z])[ƟƩƫƞ]|Ɵ(?=[a-z])|(?<=[A-Za-z])Ō(?![A-Z])")
# Ghostscript swaps the two bytes of each letter of a ligature, which makes Chinese of "ti" and "fi".
_SWAPPED_LIGATURE = re.compile("[\\u6600\\u7400][\\u6600\\u6900\\u6c00\\u7400]{1,2}")


def need_mending(text: str) -> bool:
    return _ODD.search(text) is not None


def mended(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    word = word[:-1].replace("\xad", "") + word[-1]
    word = _CALIBRI_LIGATURE.sub(lambda found: _CALIBRI[found[0]], word)
    word = _SWAPPED_LIGATURE.sub(lambda found: "".join(chr(ord(each) >> 8) for each in found[0]), word)
    return word.translate(_PLAIN).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
