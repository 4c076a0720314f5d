"""Parses a token of digits and punctuation: "1,250.75" is a number, "21.11.2027" a date, "6.30" a number or a time."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

NUMERAL_CATEGORIES = (
    *("DIGITS", "DECIMAL", "RATIO", "COLON_TIME", "DOTTED_TIME"),
    *("DOTTED_DATE", "DIGIT_DATE", "DIGIT_GROUPS"),
)
_MAX_NUMERAL_LENGTH = 40


@lru_cache(maxsize=4096)
def parse_numeral(numeral: str, decimal_mark: str) -> list[tuple[str, Any, int]]:
    """Returns each possible category with its meaning and cost."""
    if len(numeral) > _MAX_NUMERAL_LENGTH or not numeral.isascii():
        return []
    if numeral.isdecimal():
        return [("DIGITS", numeral, 0)]
    parses: list[tuple[str, Any, int]] = []
    if (number := _normalize_decimal(numeral, decimal_mark)) is not None:
        parses.append(("DECIMAL", number, 0))
    if match := re.fullmatch(r"(\d+)/([1-9]\d*)", numeral):
        parses.append(("RATIO", Fraction(int(match[1]), int(match[2])), 1))
    if match := re.fullmatch(r"(\d(?:[.,]\d+)?)e(\d\d?)", numeral):
        parses.append(("RATIO", Fraction(match[1].replace(",", ".")) * 10 ** int(match[2]), 1))
    if match := re.fullmatch(r"(\d\d?)([:.])([0-5]\d)(?::[0-5]\d(?:\.\d+)?)?", numeral):
        parses.append(("COLON_TIME" if match[2] == ":" else "DOTTED_TIME", (match[1], int(match[3])), 0))
    if re.fullmatch(r"\d{1,4}([-/.])\d{1,4}(?:\1\d{1,4})?", numeral):
        category = "DOTTED_DATE" if numeral.count(".") == 1 else "DIGIT_DATE"
        parses.append((category, tuple(re.split("[-/.]", numeral)), 0))
    if re.fullmatch(r"\d+(?:-\d{2,}){2}", numeral):
        parses.append(("DIGIT_GROUPS", numeral.replace("-", ""), 0))
    return parses


def _normalize_decimal(numeral: str, decimal_mark: str) -> str | None:
    """Returns the number with a decimal point and no group separators. Trailing zeros stay, as in "12.50".

    The other decimal mark is accepted where it is unambiguous, as in "1.250,75".
    """
    for mark in (decimal_mark, "," if decimal_mark == "." else "."):
        separator = "[,']" if mark == "." else "[.']"
        # The second alternative is Indian grouping.
        integer = rf"[1-9]\d{{0,2}}(?:{separator}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d*"
        if match := re.fullmatch(rf"({integer})(?:[{mark}](\d+))?", numeral):
            # In a language with a decimal point, "2,3" may be a list.
            if mark != decimal_mark and mark == "," and match[2] and len(match[2]) != 2 and match[1].isdecimal():
                return None
            return (re.sub(r"\D", "", match[1]) or "0") + (f".{match[2]}" if match[2] else "")
    return None
