"""The candidate finder: every quantity, amount of money, count and place in a sentence, in its kind's own unit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from domain.money import currency_of, parse_money
from ingest.prose.lexicon import Cue
from ingest.prose.words import vocabulary

_RANGE = {"-", "to", "or", "bis", "tot", "a"}
_LIST = {"/", "and", "und", "en", "et"}
_DECIMAL_UNITS = {"kilowatt", "megawatt", "kva", "pb", "pib", "tb_s", "tib_s"}
_PERIODS = {"day", "week", "year", "month", "annum"}
# A number after one of these names something, and measures nothing.
_NAMING = frozenset(
    "clause section para paragraph item table figure annex annexure appendix exhibit schedule page slide chapter phase "
    "level tier severity sev priority iso version rev revision release gen no nr step stage note option lot rack "
    "cabinet raid rail rails year years day week weeks requirement question article pos line ddr pcie cuda rocm "
    "part volume row leaf spine node quantum spectrum connectx bluefield pro rtx gaudi xeon epyc".split()
)
_AFTER_BARE = {
    ",",
    ";",
    ")",
    "and",
    "but",
    "only",
    "instead",
    "at",
    "in",
    "from",
    "for",
    "on",
    "after",
    "as",
    "if",
    "is",
}
_AFTER_BARE |= {"read", "write", "reading", "writing", "usable", "raw", "net", "when", "with", "across", "which"}
_STATES = frozenset(
    "AL AZ CA CO CT FL GA IA IL IN KS KY MA MD MI MN MO NC NH NJ NM NV NY OH OK OR PA SC TN TX UT VA WA WI".split()
)


@dataclass(frozen=True, slots=True)
class Figure:
    kind: str  # a unit's kind, or "money", "count" or "place"
    value: float
    unit: str  # of money its currency, of a place its country
    start: int
    end: int
    low: float | None = None  # the other end of a range
    borrowed: bool = False  # the unit was not written beside the number


def number(digits: str, unit: str = "") -> float | None:
    """The value of printed digits. The unit settles whether "1.250" is a thousand and more, or one and a quarter."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        if "," in digits:
            grouped = unit not in ("pb", "pib", "tb_s", "megawatt")
        else:
            grouped = unit not in _DECIMAL_UNITS and (digits[1] == "." or unit not in ("gb_s", "gib_s", "tb", "tib"))
        return float(re.sub(r"[.,]", "" if grouped else ".", digits))
    if re.fullmatch(r"\d+(?:[.,]\d+)?", digits):
        return float(digits.replace(",", "."))
    money = parse_money(digits)
    return float(money.amount) if money else None


def _measure(digits: str, unit: str, start: int, end: int) -> Figure | None:
    value, spec = number(digits, unit), vocabulary()["units"][unit]
    if value is None:
        return None
    if unit == "fahrenheit":
        value = round((value - 32) / 1.8, 1)
    return Figure(spec["kind"], value * spec["size"], unit, start, end)


def _currency(words: Sequence[str]) -> str | None:
    text = " ".join(words)
    if len(text) == 3 and text.isalpha() and not text.isupper() and text.lower() not in ("dhs", "eur", "usd"):
        return None  # "all", "try" and "top" are also ISO codes
    return currency_of(text) or currency_of("".join(words)) if words else None


def _money(words: Sequence[str], at: int) -> Figure | None:
    end = at + 1
    scale = vocabulary()["words"]["scales"].get(words[end].lower(), 1) if end < len(words) else 1
    end += scale != 1
    spans = [(at - 2, at), (at - 1, at), (end, end + 2), (end, end + 1)]
    named = [(a, b, code) for a, b in spans if a >= 0 and b <= len(words) and (code := _currency(words[a:b]))]
    value = number(words[at], "pb" if scale > 1000 else "")
    if not named or value is None:
        return None
    first, last, code = next((each for each in named if each[2].isalpha()), named[0])
    amount = float(Decimal(str(value)) * Decimal(int(scale)))
    return Figure("money", amount, code, min(first, at), max(last, end))


def _unit_after(lower: Sequence[str], units: Mapping[int, Cue], at: int) -> Cue | None:
    between = vocabulary()["words"]["between"].split()
    for position in range(at + 1, min(at + 4, len(lower))):
        if position in units:
            unit = units[position]
            # "24 hours a day" says when, not how long.
            after = lower[unit.end : unit.end + 2]
            recurring = len(after) == 2 and after[0] in ("a", "per", "/") and after[1] in _PERIODS
            return None if recurring and unit.name in ("hour", "day") else unit
        if lower[position] not in between and lower[position] not in ("+", ")"):
            break
    return None


def _spelled_out(lower: Sequence[str], units: Mapping[int, Cue]) -> Iterator[Figure]:
    """Durations with no number before them: "a fortnight", "the second business day", "week 8"."""
    ordinals = vocabulary()["ordinals"]
    for at, word in enumerate(lower):
        unit = (
            _unit_after(lower, units, at)
            if word in ("a", "an", "single", "einer", "eines", "een", "un", "une") or word in ordinals
            else None
        )
        figure = None
        if unit and unit.end - unit.start == 1 and len(lower[unit.start]) > 2:
            recurring = at > 0 and (
                lower[at - 1] in ("twice", "once", "times", "%") or at - 1 in units or lower[at - 1][0].isdigit()
            )
            if not recurring and (
                word not in ordinals
                or (unit.name == "day" and word != "first")
                or lower[max(at - 3, 0) : at] == ["end", "of", "the"]
            ):
                figure = _measure(str(ordinals.get(word, 1)), unit.name, at, unit.end)
        elif word == "week" and at + 1 < len(lower) and lower[at + 1].isdigit() and at + 2 not in units:
            figure = _measure(lower[at + 1], "week", at, at + 2) if at == 0 or not lower[at - 1].isdigit() else None
            figure = figure and replace(figure, borrowed=True)
        if figure and figure.kind in ("duration", "capacity"):
            yield figure


def _places(words: Sequence[str], countries: Sequence[Cue]) -> list[Figure]:
    places: list[Figure] = []
    for start, end, code, _ in countries:
        name = words[end - 1]
        if not name[0].isupper() or (len(name) == 2 and not name.isupper()):
            continue
        following = words[end : end + 3]
        if following[:1] in (["$"], ["Dollar"], ["dollars"], ["Dollars"], ["Dirhams"], ["Riyals"], ["Rupees"]):
            continue
        if len(following) > 1 and following[0] == "," and following[1] in _STATES:
            code, end = "US", end + 2
        if places and _qualifies(words, places[-1], start, end, code):
            start = places.pop().start
        places.append(Figure("place", 0, code, start, end))
    return places


def _qualifies(words: Sequence[str], place: Figure, start: int, end: int, code: str) -> bool:
    """Whether this name says where the place before it lies: "London, Ontario", but not "London, Dublin and Oslo"."""
    if list(words[place.end : start]) not in ([], [","], ["("], [",", "the"]):
        return False
    shared = vocabulary()["words"]["shared_city_names"].split()
    return code == place.unit or (
        code in ("US", "CA", "AU")
        and words[place.start].lower() in shared
        and end - start <= 2
        and " ".join(words[start:end]).lower() in vocabulary()["words"]["regions"]
    )


def _joined(figures: list[Figure], words: Sequence[str], lower: Sequence[str]) -> list[Figure]:
    """Give a bare number the unit of the one it is paired with: "8-10 weeks", "150 / 110 GB/s"."""
    result: list[Figure] = []
    for figure in reversed(figures):
        later = result[-1] if result else None
        if later and later.start == figure.end + 1 and later.kind not in ("count", "money", "place"):
            joint = lower[figure.end]
            before = lower[figure.start - 1] if figure.start else ""
            bare = figure.kind == "count" and before not in _NAMING - {"weeks"} and before != "x"
            first = _measure(words[figure.start], later.unit, figure.start, figure.end) if bare else None
            if figure.unit == later.unit and joint in ("-", "to") and before != "from" and figure.value < later.value:
                first = figure
            ranged = joint in _RANGE or (joint, before) == ("and", "between") or (joint, later.unit) == ("/", "week")
            if first and ranged:
                result[-1] = replace(later, start=figure.start, low=first.value if before != "from" else None)
                continue
            if first and joint in _LIST and (words[figure.start], words[later.start]) != ("24", "7"):
                figure = first
        result.append(figure)
    return result[::-1]


def figures_of(words: Sequence[str], cues: Mapping[str, Sequence[Cue]]) -> list[Figure]:
    lower = [word.lower() for word in words]
    units = {cue.start: cue for cue in cues.get("unit", ())}
    found = [*_spelled_out(lower, units), *_places(words, cues.get("country", ()))]
    taken = {position for figure in found for position in range(figure.start, figure.end)}
    for at, word in enumerate(words):
        if (
            not word[0].isdigit()
            or at in taken
            or lower[at - 1 : at] == ["every"]
            or lower[at - 2 : at] == ["once", "in"]
        ):
            continue
        ordinal = lower[at + 1 : at + 2] in (["nd"], ["rd"]) and lower[at + 2 : at + 3] in (["business"], ["working"])
        unit = _unit_after(lower, units, at + ordinal)
        figure = _measure(word, unit.name, at, unit.end) if unit else _money(words, at)
        if figure is None and (value := number(word)) is not None:
            figure = Figure("count", value, "", at, at + 1)
        if figure:
            found.append(figure)
            taken.update(range(figure.start, figure.end))
    found += [
        Figure("duration", 24, "day", cue.start, cue.end) for cue in cues.get("next_day", ()) if cue.start not in taken
    ]
    found = _joined(sorted(found, key=lambda figure: figure.start), words, lower)
    return [figure for figure in found if not (figure.kind == "count" and _names_something(words, figure))]


def _names_something(words: Sequence[str], figure: Figure) -> bool:
    """A clause's number, a product's ("Atlas 4410") or the 7 of 24x7."""
    earlier, before = ["", "", *words[: figure.start]][-2:]
    if words[figure.start] in ("7", "5", "365", "24") and before in ("x", "/") and earlier in ("24", "7", "8", "9"):
        return True
    is_product = figure.value >= 1000 and words[figure.start].isdigit() and figure.start > 1 and figure.value % 8 != 0
    if (
        figure.value >= 100
        and figure.start > 1
        and (before[:1].isupper() or earlier.isupper())
        and earlier != ":"
        and before != ":"
    ):
        is_product = before.isalnum()
    return is_product or (before.lower() in _NAMING and earlier.lower() not in ("per", "each", "every"))


def with_unit(figure: Figure, words: Sequence[str], unit: str) -> Figure:
    """A bare number that ends its phrase, read in a unit given earlier: "we asked 8 weeks and got twelve"."""
    after = words[figure.end].lower() if figure.end < len(words) else ","
    before = words[figure.start - 1].lower() if figure.start else ""
    is_year = 1990 <= figure.value <= 2060 and words[figure.start].isdigit() and unit != "watt"
    if (
        after not in _AFTER_BARE
        or before in ("x", "(", "+", "/")
        or is_year
        or (before == ":" and words[figure.start - 2].isdigit())
    ):
        return figure
    measure = _measure(words[figure.start], unit, figure.start, figure.end)
    return replace(measure, borrowed=True) if measure else figure
