"""Plain text and Markdown: wrapped paragraphs, headings, lists, label lines and tables drawn with characters."""

import re

from ingest import limits
from ingest.document import Block, Document, Heading, Paragraph, Place, UnreadableError
from ingest.formats.delimited import read_delimited
from ingest.formats.encoding import decode
from ingest.formats.markdown import has_markup, is_markdown, visible_text, without_markup
from ingest.formats.omissions import Omissions
from ingest.formats.text_tables import RULE, table_at

BULLET = re.compile(r"[-*+•·▪◦‣●○■–]\s+")
NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]\s+|\d{1,2}(?:\.\d{1,2})+\.?\s+(?=[A-Z])|\[\^?\d+\]:?\s")
_LABEL = re.compile(r"[A-Z][^:.!?]{0,45}(?:\.{3,} ?)?:(?:\s|$)|[A-Z][^.]{1,40}(?:\.{4,}|\t| {3})")
_SET_APART = re.compile(r"\S {3,}+[^\w\s]{0,2} ?\d[\d.,]{2,}+\W{0,2}$")  # an amount at the right margin
_HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_OPEN_END = re.compile(r"(?:[,(/&-]|\b(?:a|an|and|at|by|for|from|in|is|are|of|on|or|our|the|to|with|within))$")
_MOST_LINES = 8 * limits.ROWS


def read_text(data: bytes) -> Document:
    text = decode(data)
    if text.count("\n") > _MOST_LINES:
        raise UnreadableError(f"It has more than the limit of {_MOST_LINES:,} lines. Ask for the part that matters.")
    if re.match(r'\s*+(?:\{\s*+"|\[\s*+\{)', text):
        from ingest.formats.records import read_json  # which builds on this module

        return read_json(text) or Document("json", tuple(text_blocks(text.split("\n"))), text=text)
    if is_markdown(text):
        return _markdown(text)
    if table := read_delimited(text):
        return table
    return _markdown(text) if has_markup(text) else Document("text", tuple(text_blocks(text.split("\n"))), text=text)


def _markdown(text: str) -> Document:
    omissions = Omissions()
    text = visible_text(text, omissions)
    blocks = text_blocks([without_markup(line) for line in text.split("\n")], markdown=True)
    return Document("markdown", tuple(blocks), omissions.notices(), text)


def text_blocks(lines: list[str], first: int = 1, *, markdown: bool = False) -> list[Block]:
    """`first` is the number of the first line."""
    lines = [line.rstrip().replace("\f", "") for line in lines]
    lengths = sorted(len(line) for line in lines if line and "  " not in line.strip() and not RULE.fullmatch(line))
    margin = min(max(lengths[len(lengths) * 9 // 10], 60), 100) if lengths else 60
    blocks: list[Block] = []
    index = 0
    while index < len(lines):
        place = Place(line=first + index)
        if not lines[index] or RULE.fullmatch(lines[index]):
            index += 1
        elif found := table_at(lines, index, first):
            table, index = found
            blocks.append(table)
        elif heading := _heading(lines, index, place, markdown):
            blocks.append(heading)
            index += 1
        else:
            end = index + 1
            while end < len(lines) and _continues(lines[end - 1], lines[end], margin):
                if table_at(lines, end, first):
                    break
                end += 1
            blocks.append(paragraph(" ".join(line.strip() for line in lines[index:end]), place))
            index = end
    return blocks


def paragraph(text: str, place: Place) -> Paragraph:
    """A typed bullet is dropped; a typed number is kept, because other text may refer to it."""
    if bullet := BULLET.match(text):
        return Paragraph(text[bullet.end() :], place, "item")
    return Paragraph(text, place, "item" if NUMBERED.match(text) else "body")


def could_be_heading(text: str) -> bool:
    """Short, and neither a sentence nor a label with its value."""
    return (
        len(text) <= 100 and any(map(str.isalpha, text)) and text[-1] not in ".,;" and not re.search(r":\s*\S*\d", text)
    )


def numbered_level(text: str) -> int:
    number = re.match(r"\d{1,2}((?:\.\d{1,2})*)", text)
    return 1 + number[1].count(".") if number else 2


def _heading(lines: list[str], index: int, place: Place, markdown: bool) -> Heading | None:
    text = lines[index].strip()
    before, after = lines[index - 1] if index else "", lines[index + 1] if index + 1 < len(lines) else ""
    if markdown and (hashes := _HASHES.match(text)):
        return Heading(text[hashes.end() :].rstrip("# ") or text, place, len(hashes[1]))
    if (before and not RULE.fullmatch(before)) or not could_be_heading(text) or BULLET.match(text):
        return None
    if RULE.fullmatch(after):
        return Heading(text, place, 1 if "=" in after else 2)
    if "  " in NUMBERED.sub("", text, count=1) or re.search(r":\s*\S", text):
        return None
    capitals = text.isupper() and len(text) < 70 and not re.search(r"\d{3}", text) and not after[:1].islower()
    numbered = NUMBERED.match(text) and text[0].isdigit() and len(text.split()) <= 7 and not after
    if capitals or (numbered and not re.search(r"\d", NUMBERED.sub("", text, count=1))):
        return Heading(text.strip("=*#- "), place, numbered_level(text))
    return None


def _continues(previous: str, line: str, margin: int) -> bool:
    """Whether a line is the wrapped rest of the one before it."""
    text = line.strip()
    if not text or RULE.fullmatch(line) or BULLET.match(text) or _HASHES.match(text):
        return False
    if _SET_APART.search(text[-40:]) or _SET_APART.search(previous[-40:]):
        return False
    open_end = bool(_OPEN_END.search(previous[-12:])) and len(previous) > margin / 2
    if NUMBERED.match(text) or _LABEL.match(text):
        return open_end and not previous.endswith((",", "and", "or"))
    indent = len(line) - len(line.lstrip())
    hanging = indent > len(previous) - len(previous.lstrip()) and not previous.endswith(":")
    full = len(previous) + 1 + len(text.split()[0]) > margin * 0.85
    ended = previous[-1] in ".!?:" and len(previous) > 1.3 * margin
    return (
        open_end
        or (text[0].islower() and len(previous) > margin / 2)
        or (hanging and indent > 1)
        or (full and not ended)
    )
