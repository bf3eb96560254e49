"""Show a stored number as its spreadsheet number format does, with a decimal point and comma grouping."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[Ee][+-]0+|.', re.IGNORECASE | re.DOTALL)
_CURRENCY = re.compile(
    r"[A-Z]{0,2}\$|[€£¥￥₹₩₪₺₽]|\bRs\b|\bkr\b|zł|د\.إ|ر\.س"
    r"|\b(?:USD|EUR|GBP|INR|AED|SAR|QAR|KWD|OMR|BHD|CHF|JPY|CNY|RMB|SGD|HKD|TWD|KRW|MYR|AUD|NZD|CAD|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|ZAR|BRL|MXN|ILS|TRY|THB|IDR)\b"
)
_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)
_LAST_DAY = 2_950_000


@dataclass(frozen=True, slots=True)
class Style:
    code: str = "General"
    bold: bool = False
    concealed: str = ""  # the reason
    filled: bool = False  # with a colour other than white


@dataclass(frozen=True, slots=True)
class Shown:
    text: str
    number: Decimal | None = None
    currency: str | None = None


@dataclass(frozen=True, slots=True)
class _Section:
    before: str
    digits: str
    after: str
    clock: str  # the date and time letters
    condition: bool


def stored_number(value: str | float | Decimal) -> Decimal:
    """To the fifteen digits that a spreadsheet keeps, which drops the noise of binary fractions."""
    number = Decimal(f"{float(value):.15g}")
    if not number.is_finite():
        raise ValueError(f"{value} is not a number")
    return Decimal(f"{number:f}")


def currency_in(text: str) -> str | None:
    found = _CURRENCY.search(text)
    return found[0] if found else None


def show(number: Decimal, code: str, *, from_1904: bool = False) -> Shown:
    """A date becomes ISO text without a number, because no reader should take it for a quantity."""
    sections = _sections(code)
    section, sign = sections[0], "-" if number < 0 else ""
    currency = currency_in(f"{section.before} {section.after}")
    if section.clock and 0 <= number <= _LAST_DAY:
        return Shown(_moment(number, section.clock, from_1904))
    if section.condition:
        # Conditions mostly choose lakh grouping. The last section is the plain one.
        section = sections[-1] if sections[-1].digits else section
    elif number < 0 and len(sections) > 1:
        section = sections[1]
        # A format may show a loss by colour alone, which text cannot.
        sign = "" if re.search("[-(−]", section.before + section.after) else "-"
    elif number == 0 and len(sections) > 2:
        section = sections[2]
    size = abs(number) * 100 if "%" in section.before + section.after else abs(number)
    text = f"{sign}{section.before}{_digits(size, section.digits)}{section.after}"
    return Shown(" ".join(text.split()), number, currency)


def hides_everything(code: str) -> bool:
    return code.replace(" ", "").replace('""', "") == ";;;"


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[_Section, ...]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255] or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return tuple(_section(tokens) for tokens in groups[:3] if "@" not in tokens) or (_section(["General"]),)


def _section(tokens: list[str]) -> _Section:
    condition = any(token[:2] in ("[>", "[<", "[=") for token in tokens)
    clock = "".join(token.lower() for token in tokens if re.fullmatch(r"(?i)[dmyhs]|\[[hms]+\]", token))
    spots = [index for index, token in enumerate(tokens) if token in "0#?" or token.lower() == "general"]
    if not spots:
        return _Section("".join(map(_literal, tokens)), "", "", clock, condition)
    first, last = spots[0], spots[-1] + 1
    first -= first > 0 and tokens[first - 1] == "."
    digits = "".join(tokens[first:last])
    if set(digits) == {"?"}:
        digits = ""  # padding beside an accounting dash
    elif any(re.match(r"[Ee][+-]|/", token) for token in tokens) and not clock and "/-" not in "".join(tokens):
        digits = "General"
    after = [token for token in tokens[last:] if token != "," and not re.match(r"[Ee][+-]", token)]
    before = "".join(map(_literal, tokens[:first]))
    # "0 days" written without quotes is a quantity, not a date.
    return _Section(before, digits, "".join(map(_literal, after)), clock if "ss" in clock else "", condition)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "_*":
        return " " if token[0] == "*" else ""
    return "" if token[0] == "[" else token.strip('"') if token[0] == '"' else token.removeprefix("\\")


def _digits(size: Decimal, pattern: str) -> str:
    if not pattern:
        return ""
    if "general" in pattern.lower():
        return f"{size.normalize():f}"
    whole, _, fraction = pattern.partition(".")
    needed, allowed = fraction.count("0"), len(re.findall("[0#?]", fraction))
    rounded = size.quantize(Decimal(1).scaleb(-allowed), context=_WIDE)
    integer, _, decimals = (f"{rounded:,f}" if "," in whole else f"{rounded:f}").partition(".")
    decimals = decimals.rstrip("0").ljust(needed, "0")
    return integer.zfill(whole.count("0")) + (f".{decimals}" if decimals else "")


def _moment(serial: Decimal, clock: str, from_1904: bool) -> str:
    seconds = round(serial * 86_400)
    if "[" in clock or (not re.search("[dy]", clock) and re.search("[hs]", clock)):
        hours = seconds // 3600 if "[" in clock else seconds // 3600 % 24
        return f"{hours}:{seconds // 60 % 60:02}" + (f":{seconds % 60:02}" if "s" in clock else "")
    moment = from_excel(float(serial), MAC_EPOCH if from_1904 else WINDOWS_EPOCH)
    if not isinstance(moment, datetime):
        return f"{serial:f}"
    return moment.isoformat(" ", "minutes") if "h" in clock and seconds % 86_400 else moment.date().isoformat()
