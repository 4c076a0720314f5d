"""Detects a value that is one of two alternatives, or one end of a numeric range: "3 or 4", "3-4"."""

from .entity_chart import Item
from .entity_tokens import Token

NUMBER_CATEGORIES = frozenset(("DIGITS", "DECIMAL", "CARDINAL", "COLON_TIME"))
# Categories that can begin or end a value.
VALUE_CATEGORIES = NUMBER_CATEGORIES | {
    *("ORDINAL", "TH", "DIGIT_DATE", "WEEKDAY", "DAYS_AHEAD", "NOON", "MERIDIEM", "OCLOCK")
}
_BEFORE_OR = ("COMMA", "STOP", "COUNTED")  # may stand between a value and "or"
_AFTER_OR = ("COMMA", "AT", "ON", "THE", "FOR", "FILLER", "WHICH", "CURRENCY")
_MAX_RANGE_RATIO = 3  # "3 to 4" is a range, but "20 to 5550147" is an amount and an account


def find_alternative_span(tokens: list[Token], items: list[Item], start: int, end: int) -> tuple[int, int] | None:
    """Returns the character span of both alternatives if the one from `start` to `end` has another."""
    value_indices = [index for index, token in enumerate(tokens) if start <= token.start < end]
    for item in items if value_indices else ():
        if item.category == "OR":
            operands = _find_or_operands(item, items)
        elif item.category in ("DASH", "TO") and len(value_indices) == 1:
            operands = _find_range_operands(item, items)
        else:
            continue
        if operands and (operands[0].end - 1 in value_indices) != (operands[1].start in value_indices):
            return min(start, tokens[operands[0].start].start), max(end, tokens[operands[1].end - 1].end)
    return None


def _find_or_operands(operator: Item, items: list[Item]) -> tuple[Item, Item] | None:
    first_ends, second_starts = {operator.start}, {operator.end}
    for item in items:
        if item.end == operator.start and item.category in _BEFORE_OR:
            first_ends.add(item.start)
        if item.start in second_starts and item.category in _AFTER_OR:
            second_starts.add(item.end)
    values = [item for item in items if item.category in VALUE_CATEGORIES]
    first = next((item for item in values if item.end in first_ends), None)
    second = next((item for item in values if item.start in second_starts), None)
    return (first, second) if first and second else None


def _find_range_operands(operator: Item, items: list[Item]) -> tuple[Item, Item] | None:
    """Ignores "from 3 to 4", whose numbers may be an old and a new value, or belong to two slots."""
    integers = [item for item in items if item.category in ("DIGITS", "CARDINAL")]
    first = next((item for item in integers if item.end == operator.start), None)
    second = next((item for item in integers if item.start == operator.end), None)
    if not (first and second) or any(item.category == "FROM" and item.end == first.start for item in items):
        return None
    lower, upper = int(first.meaning), int(second.meaning)
    return (first, second) if lower < upper <= _MAX_RANGE_RATIO * lower else None
