"""Quantity x price = amount, within rounding."""

from collections.abc import Iterable
from decimal import Decimal

from domain.lines import Line

ZERO, ONE, CENT = Decimal(0), Decimal(1), Decimal("0.01")


def to_cents(value: Decimal) -> Decimal:
    """Unlike `round`, this does not raise on a figure with more digits than `Decimal` keeps."""
    return Decimal(f"{value:.2f}")


def multiplies(quantity: Decimal, price: Decimal, amount: Decimal, scale: Decimal = ONE) -> bool:
    """Allows for a unit price that was rounded, to cents or to whole units, after the amount was worked out."""
    gap = abs(quantity * price - amount)
    if gap <= (abs(quantity) / 2 + 1) * CENT * scale:
        return True
    if price % 1 == 0 and gap <= min(abs(quantity) / 2 + 1, abs(amount) / 500):
        return True
    return amount % 1 == 0 and gap <= min(Decimal("0.5"), abs(amount) / 100)


def computed_amount(line: Line) -> Decimal | None:
    if line.quantity is None or line.unit_price is None:
        return None
    return line.quantity * line.unit_price * line.price_factor


def is_miscalculated(line: Line) -> bool:
    """Only a priced line can be. A zero unit price beside an amount marks a lump sum."""
    if line.price_state != "priced" or line.quantity is None or not line.unit_price or line.amount is None:
        return False
    if line.price_factor != 1 and abs(line.quantity * line.unit_price * line.price_factor - line.amount) <= abs(
        line.quantity * CENT * line.scale
    ):
        return False
    return not multiplies(line.quantity * line.price_factor, line.unit_price, line.amount, line.scale)


def printed_amount(line: Line) -> Decimal:
    """What the line adds to the vendor's own sum."""
    if line.price_state != "priced":
        return ZERO
    if line.amount is not None:
        return line.amount
    computed = computed_amount(line)
    return (line.unit_price or ZERO) if computed is None else computed


def sum_tolerance(amounts: Iterable[Decimal], scale: Decimal = ONE) -> Decimal:
    """A total may be rounded to whole units, and each of its lines to the last digit shown."""
    figures = [amount for amount in amounts if amount]
    in_cents = scale != 1 or any(amount % 1 for amount in figures)
    size = sum(map(abs, figures), ZERO)
    slack = len(figures) * CENT * scale / 2 if in_cents else min(Decimal(len(figures)) / 2, size / 100_000)
    return max(slack + CENT, min(ONE, size / 2_000))


def one_digit_apart(first: Decimal, second: Decimal) -> bool:
    """Whether one misread, lost or added digit, or a lost decimal mark, turns one figure into the other."""
    short, long = sorted((f"{abs(value):.2f}".replace(".", "").lstrip("0") for value in (first, second)), key=len)
    if len(short) == len(long):
        return sum(a != b for a, b in zip(short, long, strict=True)) == 1
    return short.rstrip("0") == long.rstrip("0") or any(long[:i] + long[i + 1 :] == short for i in range(len(long)))
