"""Strip Markdown's inline markup, line for line, so that the text reader can do the rest."""

import html
import re

from ingest.document import Place
from ingest.formats.omissions import HIDDEN, STRUCK, Omissions

_TABLE_RULE = re.compile(r"(?m)^ *+\|?+ *+:?-++:? *+(?:\| *+:?-++:? *+)++\|?+ *+$")
_HEADING = re.compile(r"(?m)(?:\A|^\n)#{1,6} \S.*+\n(?!#)")
_INLINE = re.compile(r"\*\*\w[^*\n]{0,200}\*\*|\]\(http|~~\w")
_STRUCK = re.compile(r"~~([^~]{1,2000})~~|<(?:del|s|strike)>([^<]{1,2000})</(?:del|s|strike)>")
_HIDDEN = re.compile(
    r"(?i)<(?:span|div|p|font)\b[^<>]{0,200}?"
    r"(?:display: ?none|visibility: ?hidden|(?<![\w-])color(?:: ?|=.)(?:white|#fff(?:fff)?\b)|font-size: ?0(?![.\d])"
    r"| hidden\b)[^<>]{0,200}>([^<]{1,2000})</\w+>|^\[(?://|comment)\]: (?:#|<>) (.+)"
)
_SAMPLE = 200_000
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
    sample = text[:_SAMPLE]
    return bool(_TABLE_RULE.search(sample) or (_HEADING.search(sample) and "\n\n" in sample))


def has_markup(text: str) -> bool:
    """Whether it is Markdown if it is nothing else: a CSV's cells may hold the same signs."""
    return bool(_INLINE.search(text[:_SAMPLE]))


def visible_text(text: str, omissions: Omissions) -> str:
    """Line for line, without what a viewer would not show or would strike through."""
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
        for reason, pattern in ((STRUCK, _STRUCK), (HIDDEN, _HIDDEN)):
            for found in pattern.finditer(line):
                omissions.hide(reason, found[1] or found[2], place)
            line = pattern.sub("", line)
        lines.append(line)
    return "\n".join(lines)


def without_markup(line: str) -> str:
    if bold := _BOLD_LINE.fullmatch(line.strip()):
        line = f"#### {bold[1]}"
    for pattern, replacement in _MARKUP:
        line = pattern.sub(replacement, line)
    return html.unescape(line)
