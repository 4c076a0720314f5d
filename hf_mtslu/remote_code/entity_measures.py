"""Converts a quantity to the unit that a number slot's definition names, as "500 grams" to kilograms."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from .entity_grammar import Grammar
from .entity_times import Duration
from .lang_tables import MEASURES

_match_unit = re.compile(r"[\s-]*(?:°|degrees? )?\s*([a-z]+)\b", re.IGNORECASE).match
_MAX_DECIMAL_DIGITS = 10


class Unit(NamedTuple):
    """`size` is in the smallest unit of the `dimension`."""

    dimension: str
    size: Fraction


@cache
def _get_measures() -> dict[str, Unit]:
    return {
        word: Unit(key.partition(" ")[0], Fraction(key.partition(" ")[2]))
        for key, words in MEASURES.items()
        for word in words.split("|")
    }


def convert_duration(duration: Duration) -> Unit | None:
    """Returns a duration as a size. A month has no fixed number of days, so months are a dimension of their own."""
    if duration.months and duration.seconds:
        return None
    return Unit("months", Fraction(duration.months)) if duration.months else Unit("time", Fraction(duration.seconds))


def list_units(definition: str, grammar: Grammar) -> set[Unit]:
    """Returns the units that a slot's lower-case `definition` names. A single letter is too ambiguous there."""
    names = {item.meaning for item in grammar.lexicon.find_terminals(definition)[1] if item.category == "UNIT"}
    durations = (duration for name in names for duration in grammar.parse_meanings(f"1 {name}s", "duration"))
    measures = map(_get_measures().get, re.findall(r"[a-z]{2,}", definition))
    return set(filter(None, [*map(convert_duration, durations), *measures]))


def find_unit(text: str, index: int) -> Unit | None:
    """Returns the unit of measure that follows a number which ends at `index`."""
    match = _match_unit(text, index)
    return _get_measures().get(match[1].lower()) if match else None


def convert_quantity(quantity: Unit, units: set[Unit]) -> str | None:
    """Returns `quantity` as a number of the one comparable unit of `units`, or None unless that number is exact."""
    sizes = [unit.size for unit in units if unit.dimension == quantity.dimension]
    if len(sizes) != 1:
        return None
    number = quantity.size / sizes[0]
    if 10**_MAX_DECIMAL_DIGITS % number.denominator:
        return None
    return f"{(Decimal(number.numerator) / number.denominator).normalize():f}"
