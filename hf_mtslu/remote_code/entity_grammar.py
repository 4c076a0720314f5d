"""One grammar for all languages, which parses text and resolves the parses to values."""

import json
from datetime import date
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .entity_addresses import ADDRESS_TYPES, AddressParser
from .entity_calendar import ResolutionContext
from .entity_chart import Item, Parser, compute_follow_sets, select_rules
from .entity_dates import DATE_RULES
from .entity_lexicon import Lexicon
from .entity_numbers import NUMBER_RULES, Money
from .entity_periods import PERIOD_RULES
from .entity_times import TIME_RULES
from .entity_tokens import Token
from .errors import InputError
from .lang_tables import DEFAULT_LOCALE

MAX_PARSED_LENGTH = 200  # characters in a date, time or number; bounds the parsing time and the size of the caches
_MAX_ADDRESS_LENGTH = 2000
CONFIDENT, POSSIBLE, WIDE = range(3)
# The categories of each slot type, in three tiers:
# CONFIDENT: a value in any context. POSSIBLE: a value only where one is expected.
# WIDE: a value with surrounding words.
CATEGORIES_BY_TYPE: dict[str, tuple[tuple[str, ...], ...]] = {
    "date": (("DATE",), ("BARE_DATE",), ("WIDE_DATE",)),
    "time": (("TIME", "TIME_FROM_NOW", "TIME_RANGE"), ("BARE_TIME", "UNCLEAR_TIME"), ("WIDE_TIME",)),
    "period": (("PERIOD",), ("BARE_PERIOD", "DATE"), ("WIDE_PERIOD",)),
    "datetime": (
        ("MOMENT", "DATE", "TIME", "TIME_FROM_NOW", "TIME_RANGE", "PERIOD"),
        ("BARE_TIME", "BARE_PERIOD"),
        ("WIDE_TIME", "WIDE_DATE", "BARE_DATE"),
    ),
    "duration": (("DURATION",), (), ("WIDE_DURATION",)),
    "number": (("NUMBER",), ("MONEY", "MONEY_RANGE"), ("SLANG",)),
    "money": (("MONEY", "MONEY_RANGE"), ("NUMBER",), ("SLANG",)),
}
PARSED_TYPES = (*CATEGORIES_BY_TYPE, *ADDRESS_TYPES)
TEMPORAL_TYPES = ("date", "time", "datetime", "period")
# Categories that may surround a value without changing it.
_COMMON_PADDING = {"THE", "FILLER", "AT", "ON", "COMMA", "STOP"}
_PADDING = {slot_type: _COMMON_PADDING | {"FOR", "OF", "IN"} for slot_type in CATEGORIES_BY_TYPE} | {
    "time": _COMMON_PADDING
}
_PADDING["number"] |= {"COUNTED"}
_PADDING["date"] |= {"LATER", "SOME_OF"}
_PUNCTUATION = frozenset("!?¿¡;:()[]\"'“”«»")
_RULES = (*NUMBER_RULES, *TIME_RULES, *DATE_RULES, *PERIOD_RULES)


class Value(NamedTuple):
    """A canonical value. `currency` is an ISO 4217 code, if the text named one."""

    text: str
    currency: str | None = None


@cache
def _get_parser(categories: frozenset[str] | None) -> Parser:
    return Parser(_RULES if categories is None else select_rules(_RULES, categories))


@cache
def get_follow_sets() -> dict[str, set[str]]:
    """Maps each category of the grammar to those that can directly follow it within one value."""
    return compute_follow_sets(_RULES) | {"NO_DAY": set()}


class Grammar:
    """Parses the values of one locale. In its methods, `kind` is one of `PARSED_TYPES`."""

    def __init__(self, locale: dict[str, Any] | None = None) -> None:
        self.lexicon = Lexicon(locale)
        self.addresses = AddressParser(self.lexicon)
        self._get_full_chart = lru_cache(maxsize=512)(self.build_chart)
        self._get_meanings = lru_cache(maxsize=4096)(self._parse_whole_text)

    def __reduce__(self) -> tuple[Any, ...]:
        return get_grammar, (self.lexicon.locale,)

    def parse(
        self,
        text: str,
        kind: str,
        context: ResolutionContext,
        decimal_mark: str | None = None,
        units: frozenset[str] = frozenset(),
    ) -> Value | None:
        """Returns the value of `text`, or None unless it is exactly one. `units` may stand beside a number."""
        if kind in ADDRESS_TYPES:
            address = self.addresses.parse(text, kind) if len(text) <= _MAX_ADDRESS_LENGTH else None
            return None if address is None else Value(address)
        return self.resolve_meanings(self.parse_meanings(text, kind, decimal_mark, units), kind, context)

    def parse_meanings(
        self,
        text: str,
        kind: str,
        decimal_mark: str | None = None,
        units: frozenset[str] = frozenset(),
        max_tier: int = WIDE,
    ) -> tuple[Any, ...]:
        """Returns the best parses of all of `text` in the tiers through `max_tier`, even if they are unresolvable."""
        return self._get_meanings(text, kind, decimal_mark, units, max_tier) if len(text) <= MAX_PARSED_LENGTH else ()

    def resolve_meanings(self, meanings: tuple[Any, ...], kind: str, context: ResolutionContext) -> Value | None:
        """Resolves `meanings`, and returns their value if they all agree."""
        if context.order is None and self.lexicon.locale["order"]:
            context = context._replace(order=self.lexicon.locale["order"])
        if len(meanings) == 1:
            return _resolve_meaning(meanings[0], kind, context)
        values = {_resolve_meaning(meaning, kind, context) for meaning in meanings}
        return values.pop() if len(values) == 1 else None

    def find_currency(self, text: str) -> str | None:
        """Returns the ISO 4217 code of the currency that `text` names, if it names exactly one."""
        items = self._get_full_chart(text, None)[1] if len(text) <= MAX_PARSED_LENGTH else []
        codes = {item.meaning.currency for item in items if isinstance(item.meaning, Money)} - {None}
        return codes.pop() if len(codes) == 1 else None

    def build_chart(
        self, text: str, decimal_mark: str | None = None, categories: frozenset[str] | None = None
    ) -> tuple[list[Token], list[Item]]:
        """Returns the tokens of `text` and all its parses. `categories` limits the rules, which is faster."""
        tokens, terminals = self.lexicon.find_terminals(text, decimal_mark)
        if not terminals:
            return tokens, terminals
        # The "Morgen" of "guten Morgen" is not tomorrow.
        if excluded := [(item.end - 1, item.end, "DAYS_AHEAD") for item in terminals if item.category == "NO_DAY"]:
            terminals = [item for item in terminals if item[:3] not in excluded]
        items = _get_parser(categories).parse(terminals)
        for index in _find_counted_symbols(tokens, terminals):
            items = [item for item in items if not (isinstance(item.meaning, Money) and item.start < index < item.end)]
        return tokens, items

    def _parse_whole_text(
        self, text: str, kind: str, decimal_mark: str | None, units: frozenset[str], max_tier: int
    ) -> tuple[Any, ...]:
        tokens, items = self._get_full_chart(text, decimal_mark)
        if not items:
            return ()
        padding = {index for item in items if item.category in _PADDING[kind] for index in range(item.start, item.end)}
        if kind in TEMPORAL_TYPES:
            padding -= {item.start for item in items if item.category == "TIME_BOUND"}
        required = [
            index
            for index, (word, _, _) in enumerate(tokens)
            if not (index in padding or word in _PUNCTUATION or word in units)
        ]
        first, last = (required[0], required[-1]) if required else (len(tokens), -1)
        covering = [item for item in items if item.start <= first and item.end > last]
        # With "for" as padding, "for 5 days from tomorrow" would be a date.
        if kind == "date" and any(item.category == "LASTING" for item in covering):
            return ()
        for categories in CATEGORIES_BY_TYPE[kind][: max_tier + 1]:
            if candidates := [item for item in covering if item.category in categories]:
                return select_best_meanings(candidates)
        return ()


def _find_counted_symbols(tokens: list[Token], terminals: list[Item]) -> list[int]:
    """Returns the index of the symbol in "a £50" or "two $20", which belongs only to the digits after it."""
    symbols = [
        index
        for index in (item.start for item in terminals if item.category == "CURRENCY")
        if 0 < index < len(tokens) - 1 and not tokens[index].text.isalpha() and tokens[index + 1].text[0].isdecimal()
        if tokens[index - 1].end < tokens[index].start and tokens[index].end == tokens[index + 1].start
    ]
    return [item.end for item in terminals if item.end in symbols and item.category in ("A", "DIGITS", "CARDINAL")]


def get_grammar(locale: dict[str, Any] | None = None) -> Grammar:
    """Returns the grammar of `locale`, which is English by default. Callers share it, with its tables and caches."""
    return _create_grammar(json.dumps(None if not locale or locale == DEFAULT_LOCALE else locale))


@lru_cache(maxsize=16)
def _create_grammar(locale_json: str) -> Grammar:
    return Grammar(json.loads(locale_json))


def select_best_meanings(items: list[Item]) -> tuple[Any, ...]:
    """Returns the meanings of the longest items, and among those of the ones with the lowest cost."""
    if len(items) == 1:
        return (items[0].meaning,)
    best_key = min((item.start - item.end, item.cost) for item in items)
    return tuple({item.meaning for item in items if (item.start - item.end, item.cost) == best_key})


def _resolve_meaning(meaning: Any, kind: str, context: ResolutionContext) -> Value | None:
    if isinstance(meaning, Money):
        return Value(str(meaning.amount), meaning.currency) if meaning.is_unambiguous else None
    try:
        value = meaning(context) if callable(meaning) else str(meaning)
    except InputError:
        raise
    except (ValueError, OverflowError):
        return None
    if isinstance(value, date):
        value = (value, value) if kind == "period" else value.isoformat()
    if isinstance(value, tuple):
        value = f"{value[0]}/{value[1]}"
    return None if value is None else Value(value)
