"""Strip Markdown's inline markup, line for line, so that the text reader can do the rest."""

import html
import re

from ingest.document import Place
from ingest.formats.omissions import HIDDEN, STRUCK, Omissions

_TABLE_RULE = re.compile(r"(?m)^ *+\|?+ *+:?-++:? *+(?:\| *+:?-++:? *+)++\|?+ *+$")
_HEADING = re.compile(r"(?m)(?:\A|^\n)#{1,6} \S.*+\n(?!#)")
_INLINE = re.compile(r"\*\*\w[^*\n]{0,200}\*\*|\]\(http|~~\w")
_STRUCK = re.compile(r"~~([^~]{1,2000})~~|<(?:del|s|strike)>([^<]{1,2000})</(?:del|s|strike)>")
_MARKUP = (
    (re.compile(r"^ {0,3}(?:> ?)+|^\s*+(?:```|~~~)\w*$|\\$"), ""),
    (re.compile(r"!?\[([^\[\]]{0,500})\]\([^()]{0,2000}\)"), r"\1"),
    (re.compile(r"\*\*++|`|</?(?:b|i|u|em|strong|sup|sub|span|small)\b[^<>]{0,200}>"), ""),
    (re.compile(r"(?<![\w*\\])(?:\*|__?)(?=[^\s*_])([^*_]{1,500})(?<=\S)(?:\*|__?)(?![\w*])"), r"\1"),
    (re.compile(r"\\([\\*_{}\[\]()#+.!$<>~-])"), r"\1"),
)
_BOLD_LINE = re.compile(r"\*\*([^*\d]{2,80}[^*.\d])\*\*")


def is_markdown(text: str) -> bool:
    """One heading is not enough: logs and CSV files start their comments with the same sign."""
    sample = text[:200_000]
    return bool(_TABLE_RULE.search(sample) or _INLINE.search(sample) or (_HEADING.search(sample) and "\n\n" in sample))


def without_markup(text: str, omissions: Omissions) -> list[str]:
    lines = []
    commented = False
    for number, source in enumerate(text.split("\n"), 1):
        place = Place(line=number)
        line = ""
        for index, piece in enumerate(source.split("<!--")):
            commented = commented or index > 0
            comment, closed, rest = piece.partition("-->") if commented else ("", "", piece)
            omissions.hide(HIDDEN, comment, place)
            commented = commented and not closed
            line += rest
        for struck in _STRUCK.finditer(line):
            omissions.hide(STRUCK, struck[1] or struck[2], place)
        line = _STRUCK.sub("", line)
        if bold := _BOLD_LINE.fullmatch(line.strip()):
            line = f"#### {bold[1]}"
        for pattern, replacement in _MARKUP:
            line = pattern.sub(replacement, line)
        lines.append(html.unescape(line))
    return lines
