"""The spreadsheet functions that price sheets use. An error value is an ArithmeticError, ValueError or LookupError."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, ROUND_UP, Decimal
from fnmatch import fnmatchcase
from typing import Any

Value = Decimal | str | bool | None
Area = list[list[Value]]
Operand = Value | Area

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_ZERO, _ONE = Decimal(0), Decimal(1)


def scalar(operand: Operand) -> Value:
    if not isinstance(operand, list):
        return operand
    if len(operand) * len(operand[0]) != 1:
        raise TypeError("a range where one value is needed")
    return operand[0][0]


def number(operand: Operand) -> Decimal:
    value = scalar(operand)
    if isinstance(value, str) and any(map(str.isdigit, value)) and not re.fullmatch(r"\s*-?\d+(?:\.\d+)?\s*", value):
        # Whether "1.234,50" is a number depends on the computer that opens the file.
        raise TypeError("text that may or may not be a number")
    return _ZERO if value is None else Decimal(value)


def text(operand: Operand) -> str:
    value = scalar(operand)
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return str(value).upper() if isinstance(value, bool) else value or ""


def compare(sign: str, left: Value, right: Value) -> bool:
    def rank(value: Value, other: Value) -> tuple[int, Decimal | str]:
        if isinstance(value, str) or (value is None and isinstance(other, str)):
            return 1, (value or "").lower()
        return 2 * isinstance(value, bool), Decimal(value or 0)

    return _COMPARISONS[sign](rank(left, right), rank(right, left))


def _flat(*operands: Operand) -> list[Value]:
    return [value for item in operands for row in (item if isinstance(item, list) else [[item]]) for value in row]


def _numbers(*operands: Operand) -> list[Decimal]:
    values = _flat(*operands)
    if any(isinstance(value, str) and re.fullmatch(r"#[A-Z/0]+[!?A]", value) for value in values):
        raise ValueError("an error value")
    return [value for value in values if isinstance(value, Decimal)]


def _rounding(mode: str) -> Callable[..., Operand]:
    return lambda value, places=_ZERO: number(value).quantize(_ONE.scaleb(-int(number(places))), mode)


def _to_multiple(mode: str) -> Callable[..., Operand]:
    return lambda value, step=_ONE: (number(value) / number(step)).to_integral_value(mode) * number(step)


def _meets(value: Value, criterion: Operand) -> bool:
    sign, wanted = re.findall(r"(?s)^(<>|<=|>=|[<>=]|)(.*)", text(criterion))[0]
    if re.fullmatch(r"-?\d+(?:\.\d+)?", wanted):
        return compare(sign or "=", value, Decimal(wanted)) if isinstance(value, Decimal) else bool(sign == "<>")
    if sign in ("", "=", "<>"):
        return fnmatchcase(text(value).lower(), wanted.lower().replace("[", "[[]")) != bool(sign == "<>")
    return compare(sign, value, wanted)


def _sum_ifs(values: Operand, *tests: Operand) -> Decimal:
    pairs = zip(tests[::2], tests[1::2], strict=True)
    passes = [[_meets(value, criterion) for value in _flat(area)] for area, criterion in pairs]
    return sum(_numbers(*(row[0] for row in zip(_flat(values), *passes, strict=True) if all(row[1:]))), _ZERO)


def _sum_product(*areas: Operand) -> Decimal:
    rows = zip(*map(_flat, areas), strict=True)
    return sum((math.prod(factors, start=_ONE) for row in rows if len(factors := _numbers(*row)) == len(row)), _ZERO)


def _position(wanted: Operand, values: list[Value], approximate: Operand) -> int:
    sign = "<=" if number(approximate) > 0 else ">=" if number(approximate) else "="
    found = [index for index, value in enumerate(values) if value is not None and compare(sign, value, scalar(wanted))]
    return found[0 if sign == "=" else -1]


def _vlookup(wanted: Operand, area: Area, column: Operand, approximate: Operand = True) -> Value:
    return area[_position(wanted, [row[0] for row in area], approximate)][int(number(column)) - 1]


def _index(area: Area, row: Operand, column: Operand = None) -> Value:
    if column is None:
        return _flat(area)[int(number(row)) - 1]
    return area[int(number(row)) - 1][int(number(column)) - 1]


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "SUM": lambda *items: sum(_numbers(*items), _ZERO),
    "PRODUCT": lambda *items: math.prod(_numbers(*items) or [_ZERO], start=_ONE),
    "MIN": lambda *items: min(_numbers(*items), default=_ZERO),
    "MAX": lambda *items: max(_numbers(*items), default=_ZERO),
    "AVERAGE": lambda *items: sum(_numbers(*items), _ZERO) / len(_numbers(*items)),
    "COUNT": lambda *items: Decimal(len(_numbers(*items))),
    "COUNTA": lambda *items: Decimal(sum(value is not None for value in _flat(*items))),
    "COUNTIF": lambda area, criterion: Decimal(sum(_meets(value, criterion) for value in _flat(area))),
    "SUMIF": lambda area, criterion, values=None: _sum_ifs(values or area, area, criterion),
    "SUMIFS": _sum_ifs,
    "SUMPRODUCT": _sum_product,
    "ROUND": _rounding(ROUND_HALF_UP),
    "ROUNDUP": _rounding(ROUND_UP),
    "ROUNDDOWN": _rounding(ROUND_DOWN),
    "TRUNC": _rounding(ROUND_DOWN),
    "INT": _rounding(ROUND_FLOOR),
    "CEILING": _to_multiple(ROUND_CEILING),
    "FLOOR": _to_multiple(ROUND_FLOOR),
    "MROUND": _to_multiple(ROUND_HALF_UP),
    "ABS": lambda value: abs(number(value)),
    "VALUE": number,
    "N": lambda value: sum(_numbers(value), _ZERO),
    "AND": lambda *items: all(map(number, _flat(*items))),
    "OR": lambda *items: any(map(number, _flat(*items))),
    "NOT": lambda value: not number(value),
    "TRUE": lambda _: True,
    "FALSE": lambda _: False,
    "ISBLANK": lambda value: scalar(value) is None,
    "ISNUMBER": lambda value: isinstance(scalar(value), Decimal),
    "CONCAT": lambda *items: "".join(map(text, _flat(*items))),
    "CONCATENATE": lambda *items: "".join(map(text, items)),
    "VLOOKUP": _vlookup,
    "INDEX": _index,
    "MATCH": lambda wanted, area, kind=_ONE: Decimal(_position(wanted, _flat(area), kind) + 1),
}
