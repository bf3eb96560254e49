"""Work out the formulas that a workbook stores no value for. Nothing in them is ever run as code."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError

from ingest.formats.functions import FUNCTIONS, Area, Operand, Value, compare, number, scalar, text
from ingest.formats.sheet import span

__all__ = ["Calculator", "Formula", "FormulaError", "Grid", "Value"]

_SIGNS = {Token.OP_PRE, Token.OP_IN, Token.OP_POST, Token.PAREN, Token.SEP}
_OPERANDS = {Token.NUMBER: "number", Token.TEXT: "text", Token.LOGICAL: "logical", Token.RANGE: "reference"}
_ARITHMETIC: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
_BINDING = {**dict.fromkeys(("=", "<>", "<", ">", "<=", ">="), 1), "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
_LONGEST = 8192  # Excel's own limit
_MOST_STEPS = 5_000_000


class FormulaError(Exception):
    """A formula is beyond this calculator. Unlike an error value, IFERROR must not swallow it."""


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    row: int  # where it was written: a shared formula's references move with the cell that uses it
    column: int


@dataclass(frozen=True, slots=True)
class _Node:
    kind: str
    text: str = ""
    parts: tuple["_Node", ...] = ()


@dataclass(frozen=True, slots=True)
class _Context:
    sheet: str
    down: int
    across: int


Grid = dict[int, dict[int, Value | Formula]]


class Calculator:
    def __init__(self, sheets: dict[str, Grid], names: dict[str, str]) -> None:
        self._sheets = {name.lower(): grid for name, grid in sheets.items()}
        self._extent = {
            name: (max(grid, default=0), max(map(max, grid.values()), default=0)) for name, grid in self._sheets.items()
        }
        self._names = {name.lower(): meaning for name, meaning in names.items()}
        self._results: dict[tuple[str, int, int], Value | FormulaError] = {}
        self._steps = 0

    def cell(self, sheet: str, row: int, column: int) -> Value:
        sheet = sheet.lower()
        stored = self._sheets[sheet].get(row, {}).get(column)
        if not isinstance(stored, Formula):
            return stored
        key = (sheet, row, column)
        if key not in self._results:
            # Standing in for the result until there is one, this also ends a circular reference.
            self._results[key] = FormulaError(f"={stored.text}")
            context = _Context(sheet, row - stored.row, column - stored.column)
            try:
                value = scalar(self._evaluate(_parse(stored.text), context))
                self._results[key] = Decimal(0) if value is None else _bounded(value)
            except (FormulaError, ArithmeticError, ValueError, LookupError, TypeError, RecursionError):
                pass
        if isinstance(result := self._results[key], FormulaError):
            raise FormulaError(*result.args)
        return result

    def _evaluate(self, node: _Node, context: _Context) -> Operand:
        match node.kind:
            case "number":
                return Decimal(node.text)
            case "text":
                return node.text[1:-1].replace('""', '"')
            case "logical":
                return node.text == "TRUE"
            case "reference" if node.text.lower() in self._names:
                return self._evaluate(_parse(self._names[node.text.lower()]), context)
            case "reference":
                return self._area(node.text, context)
            case "sign":
                left, right = (self._evaluate(part, context) for part in node.parts)
                return _combine(node.text, left, right)
            case "call":
                return self._call(node.text.upper().removeprefix("_XLFN."), node.parts, context)
            case "empty":
                return None
        raise FormulaError

    def _call(self, name: str, parts: tuple[_Node, ...], context: _Context) -> Operand:
        if name == "IF":
            chosen = 1 if number(self._evaluate(parts[0], context)) else 2
            return self._evaluate(parts[chosen], context) if chosen < len(parts) else False
        if name == "IFERROR":
            try:
                return self._evaluate(parts[0], context)
            except (ArithmeticError, ValueError, LookupError):
                return self._evaluate(parts[1], context)
        if name == "SUBTOTAL" and parts[0].text in ("9", "109") and all(part.kind == "reference" for part in parts[1:]):
            return FUNCTIONS["SUM"](*(self._area(part.text, context, skip="SUBTOTAL(") for part in parts[1:]))
        if name not in FUNCTIONS:
            raise FormulaError
        return FUNCTIONS[name](*(self._evaluate(part, context) for part in parts))

    def _area(self, reference: str, context: _Context, skip: str = "") -> Area:
        name, _, address = reference.rpartition("!")
        sheet = name.strip("'").replace("''", "'").lower() or context.sheet
        if sheet not in self._sheets:
            raise FormulaError
        try:
            moved = Translator.translate_range(address, context.down, context.across)  # type: ignore[no-untyped-call]
            top, left, bottom, right = span(moved)
        except (TranslatorError, ValueError) as error:
            raise FormulaError from error
        height, width = self._extent[sheet]
        rows, columns = range(top, max(top, min(bottom, height)) + 1), range(left, max(left, min(right, width)) + 1)
        self._steps += len(rows) * len(columns)
        if self._steps > _MOST_STEPS:
            raise FormulaError

        def value(row: int, column: int) -> Value:
            stored = self._sheets[sheet].get(row, {}).get(column) if skip else None
            return (
                None if isinstance(stored, Formula) and skip in stored.text.upper() else self.cell(sheet, row, column)
            )

        return [[value(row, column) for column in columns] for row in rows]


def _bounded(value: Value) -> Value:
    if (isinstance(value, Decimal) and not abs(value) < Decimal("1e300")) or len(str(value)) > 32_767:
        raise FormulaError
    return value


def _combine(sign: str, left: Operand, right: Operand) -> Operand:
    areas = [side for side in (left, right) if isinstance(side, list) and len(side) * len(side[0]) > 1]
    if areas:
        first, second = (
            side if isinstance(side, list) and side in areas else [[scalar(side)] * len(row) for row in areas[0]]
            for side in (left, right)
        )
        return [
            [scalar(_combine(sign, a, b)) for a, b in zip(one, other, strict=True)]
            for one, other in zip(first, second, strict=True)
        ]
    if sign in _ARITHMETIC:
        return _ARITHMETIC[sign](number(left), number(right))
    return _bounded(text(left) + text(right)) if sign == "&" else compare(sign, scalar(left), scalar(right))


@lru_cache(maxsize=256)
def _parse(formula: str) -> _Node:
    if len(formula) > _LONGEST:
        raise FormulaError
    try:
        found = Tokenizer("=" + formula.strip().removeprefix("=")).items
    except (TokenizerError, IndexError, AssertionError) as error:
        raise FormulaError from error
    tokens = [_Node("end"), *(_node(token) for token in reversed(found) if token.type != Token.WSPACE)]
    node = _expression(tokens, 0)
    if len(tokens) != 1:
        raise FormulaError
    return node


def _node(token: Token) -> _Node:
    if token.type == Token.FUNC:
        return _Node("call", token.value[:-1]) if token.subtype == Token.OPEN else _Node("sign", ")")
    return _Node("sign" if token.type in _SIGNS else _OPERANDS.get(token.subtype, "unknown"), token.value)


def _take(tokens: list[_Node], sign: str) -> bool:
    return tokens[-1] == _Node("sign", sign) and bool(tokens.pop())


def _expression(tokens: list[_Node], floor: int) -> _Node:
    """Precedence climbing over a stack whose top is the next token."""
    node = _operand(tokens)
    while _take(tokens, "%"):
        node = _Node("sign", "/", (node, _Node("number", "100")))
    while tokens[-1].kind == "sign" and _BINDING.get(tokens[-1].text, 0) > floor:
        sign = tokens.pop().text
        node = _Node("sign", sign, (node, _expression(tokens, _BINDING[sign])))
    return node


def _operand(tokens: list[_Node]) -> _Node:
    if _take(tokens, "+"):
        return _operand(tokens)
    if _take(tokens, "-"):
        return _Node("sign", "-", (_Node("number", "0"), _operand(tokens)))
    if _take(tokens, "("):
        node = _expression(tokens, 0)
    elif tokens[-1].kind == "call":
        name, parts = tokens.pop().text, list[_Node]()
        while not parts or _take(tokens, ","):
            omitted = tokens[-1].kind == "sign" and tokens[-1].text in ",)"
            parts.append(_Node("empty") if omitted else _expression(tokens, 0))
        node = _Node("call", name, tuple(parts))
    elif tokens[-1].kind in ("sign", "end"):
        raise FormulaError
    else:
        return tokens.pop()
    if not _take(tokens, ")"):
        raise FormulaError
    return node
