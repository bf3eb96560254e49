"""A tender's own rules: expressions over facts, and items for a person to tick.

An expression is checked when the tender is loaded, and only a small part of Python's syntax is let through.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from domain.base import BidproofError
from domain.facts import fact_keys, shown
from domain.money import format_money
from domain.tender import CustomRule
from rules.case import Case, NotStatedError, Outcome, fails, passes, unknown
from rules.operations import version
from rules.rule import Rule
from rules.words import listed

TOPIC = "Tender's own rules"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "len": len,
    "lower": str.lower,
    "version": version,
}
_CONSTANTS = {"true": True, "false": False, "True": True, "False": False}
# Every number is a float, so no expression can grow without bound or repeat a text.
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_SYNTAX = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.IfExp, ast.BinOp, *_ARITHMETIC),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Constant, ast.Name, ast.Load, ast.Call, ast.Tuple, ast.List),
)
_PRICE = "commercial.total"
_MOST_NODES = 200
_SAMPLES = {"text": "1", "flag": True, "date": "2000-01-01", "countries": ("ZZ",)}


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name."""
    close = get_close_matches(name, list(valid), n=1, cutoff=0.4)
    return f" Did you mean {close[0]}?" if close else ""


class _Facts(ast.NodeTransformer):
    """Turns `compute.gpu_count` into one name, so that no attribute is ever looked up."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.Name:
        return ast.Name(id=ast.unparse(node), ctx=ast.Load())


def parsed(expression: str) -> tuple[ast.expr, tuple[str, ...]]:
    """The checked expression and the facts that it reads."""
    try:
        tree = ast.parse(" ".join(expression.split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise BidproofError("This is not an expression. An example: compute.node_rack_units <= 6") from None
    if sum(1 for _ in ast.walk(tree)) > _MOST_NODES:
        raise BidproofError("The expression is too long; split it into several rules.")
    tree = _Facts().visit(tree)
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    keys = []
    for node in ast.walk(tree):
        if not isinstance(node, _SYNTAX):
            raise BidproofError(
                "An expression may use only facts, numbers, text, + - * / // %, comparisons, in, and, or, not."
            )
        if node in called:
            if not isinstance(node, ast.Name) or node.id not in _FUNCTIONS:
                raise BidproofError(f"{ast.unparse(node)} is not a function. Use {listed(_FUNCTIONS, 'or')}.")
        elif isinstance(node, ast.Name) and node.id not in _CONSTANTS:
            if node.id not in fact_keys():
                raise BidproofError(f"No fact is called {node.id}.{nearest(node.id, fact_keys())}")
            keys.append(node.id)
        elif isinstance(node, ast.Compare):
            _check_choices(node)
    return tree, tuple(dict.fromkeys(keys))


def _check_choices(comparison: ast.Compare) -> None:
    """A misspelt choice would make a rule fail every bid, with no sign of why."""
    sides = [comparison.left, *comparison.comparators]
    for key in (side.id for side in sides if isinstance(side, ast.Name) and side.id in fact_keys()):
        choices = fact_keys()[key].choices
        texts = (node.value for node in ast.walk(comparison) if isinstance(node, ast.Constant))
        for text in texts if choices else ():
            if text not in choices:
                raise BidproofError(f"{key} is never {text!r}. It is one of {listed(choices, 'or')}.")


def _on_numbers(operation: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    def apply(left: Any, right: Any) -> float:
        if not isinstance(left, int | float) or not isinstance(right, int | float):
            raise TypeError("arithmetic needs numbers")
        return round(operation(float(left), float(right)), 9)  # so that 3 * 10.2 equals 30.6

    return apply


def _evaluate(tree: ast.expr, values: dict[str, Any]) -> Any:
    from simpleeval import DEFAULT_OPERATORS, EvalWithCompoundTypes

    operators = {**DEFAULT_OPERATORS, **{node: _on_numbers(each) for node, each in _ARITHMETIC.items()}}
    evaluator = EvalWithCompoundTypes(operators=operators, functions=dict(_FUNCTIONS), names={**_CONSTANTS, **values})
    return evaluator.eval("", previously_parsed=tree)


def _holds(tree: ast.expr, values: dict[str, Any]) -> bool | None:
    """True, false, or None where the answer turns on a fact that the bid lacks."""
    if isinstance(tree, ast.BoolOp):
        answers = [_holds(part, values) for part in tree.values]
        decisive = isinstance(tree.op, ast.Or)
        return decisive if decisive in answers else None if None in answers else not decisive
    if isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.Not):
        answer = _holds(tree.operand, values)
        return None if answer is None else not answer
    if any(isinstance(node, ast.Name) and node.id in fact_keys() and node.id not in values for node in ast.walk(tree)):
        return None
    try:
        answer = _evaluate(tree, values)
    except ZeroDivisionError:
        return None
    if not isinstance(answer, bool):
        raise TypeError("it must give true or false, as a comparison does")
    return answer


def mistake_in(expression: str) -> str | None:
    """What is wrong with an expression, found by reading it and trying it on made-up facts."""
    try:
        tree, keys = parsed(expression)
        kinds = {key: fact_keys()[key] for key in keys}
        _holds(
            tree,
            {key: kind.choices[0] if kind.choices else _SAMPLES.get(kind.type, 1.0) for key, kind in kinds.items()},
        )
    except BidproofError as error:
        return str(error)
    except Exception as error:
        return f"The expression cannot be worked out: {error}."
    return None if keys else "The expression reads no fact, so it says nothing about a bid."


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else value.isoformat() if isinstance(value, date) else value


def _judge(custom: CustomRule, case: Case) -> Outcome:
    case.required = custom.title
    if not custom.passes_when:
        return unknown(f"For a person to judge: {custom.title}")
    tree, keys = parsed(custom.passes_when)
    facts = {key: fact for key in keys if (fact := case.fact(key))}
    case.show(f"Passes when {custom.passes_when}")
    case.offered = "; ".join(f"{fact_keys()[key].label}: {shown(key, fact.value)}" for key, fact in facts.items())
    values = {key: _plain(fact.value) for key, fact in facts.items()}
    if (price := facts.get(_PRICE)) and isinstance(price.value, Decimal):
        currency, ours = case.text("commercial.currency"), case.tender.currency
        rate = case.tender.rate(currency or "")
        if rate is None:
            case.caused_by = "exchange-rate"
            return unknown(f"The price cannot be put in {ours}: its currency, or a rate for it, is missing.")
        values[_PRICE] = float(price.value * rate)
        case.show(f"The price is {format_money(price.value * rate, ours)}.")
    answer = _holds(tree, values)
    for key, fact in facts.items():
        if fact.grade == "recalled" and fact_keys()[key].type == "number":
            span = case.need(key)
            if any(_holds(tree, {**values, key: end}) != answer for end in (span.low, span.high)):
                return unknown(f"The answer turns on a catalogue figure that was not checked. {case.offered}.")
    if answer is None and len(facts) < len(keys):
        raise NotStatedError.of(*(key for key in keys if key not in facts))
    if answer is None:
        return unknown(f"The rule divides by zero for this bid. {case.offered}.")
    return (
        passes(f"The bid meets this. {case.offered}.")
        if answer
        else fails(f"The bid does not meet this. {case.offered}.")
    )


def as_rule(custom: CustomRule) -> Rule:
    commercial = "commercial." in "".join(custom.passes_when.split())
    return Rule(
        name=custom.name,
        title=custom.title,
        topic=TOPIC,
        fails_when=f"this is false: {custom.passes_when}" if custom.passes_when else "a person finds it is not met",
        why="The tender asks for it.",
        remedy=custom.remedy or "Change the offer so that it meets this requirement.",
        question=custom.question or f"How does your offer meet this requirement: {custom.title.rstrip('.')}?",
        check=lambda case: _judge(custom, case),
        envelope="commercial" if commercial else custom.envelope,
        severity=custom.severity,
        manual=not custom.passes_when,
        core=True,
    )
