"""Builds and checks slot specifications, and parses the `slots` section of a schema file."""

import re
from copy import deepcopy
from math import prod

from ...remote_code.domain_schema import BOOLEAN_CHOICES, SLOT_TYPES, DomainSchema, SlotSpec
from ...remote_code.errors import InputError
from ...remote_code.tool_schema import is_valid
from ...remote_code.tool_values import parse_number
from ...remote_code.tracker_tools import DONTCARE, is_value_allowed
from ..read_context import format_suggestion, format_value
from .examples import list_example_texts
from .yaml_text import Node

TYPE_NAMES = (*SLOT_TYPES, "integer", "boolean")
_FIELD_KEYS = ("type", "description", "choices", "lookups", "pattern", "min", "max", "default", "ask")
SLOT_KEYS = (*_FIELD_KEYS, "multiple", "required_if", "items", "required")
_ITEMS_SLOT_KEYS = ("description", "ask", "multiple", "required_if", "items", "required")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# For each type whose default is checked, an example of its normalized form.
_DEFAULT_EXAMPLES = {"date": "2027-03-05", "time": "18:30", "duration": "PT1H30M", "email": "ann@example.com"}
_MAX_REPEAT_COUNT = 100_000
_PATTERN_TIMEOUT_SECONDS = 1


def build_typed_slot(type_name: str | None) -> SlotSpec:
    """Returns the specification that one of `TYPE_NAMES` stands for."""
    if type_name == "boolean":
        return SlotSpec(choices=deepcopy(BOOLEAN_CHOICES), json_type="boolean")
    if type_name == "integer":
        return SlotSpec("number", json_type="integer")
    return SlotSpec(type_name, json_type="number" if type_name in ("number", "money") else None)


def build_listed_slot(values: dict[str, list[str]], schema: DomainSchema, *, is_closed: bool) -> SlotSpec:
    """Returns a slot with `values`, which maps each value to its synonyms. An open slot's synonyms go to `schema`."""
    choices = {value: [phrase for phrase in phrases if phrase not in ("", value)] for value, phrases in values.items()}
    if is_closed:
        return SlotSpec(choices=choices)
    schema.synonyms |= {phrase: value for value, phrases in choices.items() for phrase in phrases}
    return SlotSpec(lookups=list(choices))


def set_default(spec: SlotSpec, text: str) -> None:
    """Makes `text` the default of `spec`, unless it is empty or not a valid value."""
    if text and not _find_value_problem(text, spec):
        spec.default = [text] if spec.multiple else text


def parse_slot(node: Node, allowed_keys: tuple[str, ...] = SLOT_KEYS) -> SlotSpec:
    """Parses a slot, except for `required_if`, which `parse_condition` reads once all slots are known."""
    if isinstance(node.value, list):
        return SlotSpec(choices=_parse_choices(node))
    if node and isinstance(node.value, str):
        return build_typed_slot(_parse_type(node))
    node.as_mapping(_ITEMS_SLOT_KEYS if "items" in node and "items" in allowed_keys else allowed_keys)
    spec = build_typed_slot(_parse_type(node["type"]))
    spec.description, spec.ask = node["description"].as_optional_text(), node["ask"].as_texts()
    spec.lookups, spec.multiple = list_example_texts(node["lookups"]), parse_boolean(node["multiple"])
    if pattern := node["pattern"].as_optional_text():
        spec.pattern = check_pattern(pattern, node["pattern"].location)
    _add_choices(spec, node["choices"])
    _add_items(spec, node)
    spec.min, spec.max = _parse_bound(node["min"], spec), _parse_bound(node["max"], spec)
    if spec.min is not None and spec.max is not None and spec.min > spec.max:
        raise node["min"].make_error(f'"min" ({spec.min}) is greater than "max" ({spec.max}); swap them')
    if isinstance(node["default"].value, list) and not spec.multiple:
        raise node["default"].make_error('"default" is a list; give one value, or add "multiple: true"')
    if defaults := [_parse_value(item, spec) for item in node["default"].as_list() if item.as_text()]:
        spec.default = defaults if spec.multiple else defaults[0]
    return spec


def parse_condition(node: Node, slot_name: str, slots: dict[str, SlotSpec]) -> dict[str, list[str]]:
    """Parses the `required_if` of `slot_name`, whose keys must be other members of `slots`."""
    condition = {}
    for name, values in node.as_mapping().items():
        if name not in slots:
            raise values.make_error(
                f'"required_if" names {format_value(name)}, which is not declared; {format_suggestion(name, slots)}'
                f'Add "{name[:60]}:" under "slots"'
            )
        if name == slot_name or slots[name].items or not values:
            raise values.make_error('"required_if" needs another slot and its value, as in {method: delivery}')
        condition[name] = [_parse_value(item, slots[name]) for item in values.as_list()]
    return condition


def parse_boolean(node: Node) -> bool:
    """Parses a YAML boolean. An empty node is false."""
    value = _BOOLEANS.get((node.as_optional_text() or "false").lower())
    if value is None:
        raise node.make_error(f'"{node.name}" must be true or false, not {format_value(node.value)}')
    return value


def _parse_type(node: Node) -> str | None:
    type_name = node.as_optional_text()
    if type_name is not None and type_name.lower() not in TYPE_NAMES:
        raise node.make_error(
            f"the type {format_value(type_name)} is unknown; {format_suggestion(type_name, TYPE_NAMES)}The types are "
            f'{", ".join(TYPE_NAMES)}; for a fixed set write "choices", and for a code "pattern"'
        )
    return type_name and type_name.lower()


def _parse_choices(node: Node) -> dict[str, list[str]]:
    if isinstance(node.value, str) and "," in node.value:
        raise node.make_error(f"the choices must be a list; write [{node.as_text()[:60]}]")
    choices: dict[str, list[str]] = {}
    choice_by_phrase: dict[str, str] = {}
    for choice, synonyms in node.as_named_nodes().items():
        choices[choice] = synonyms.as_texts()
        for phrase in [choice, *choices[choice]]:
            if (other := choice_by_phrase.setdefault(phrase, choice)) != choice:
                raise synonyms.make_error(
                    f"{format_value(phrase)} stands for both {format_value(other)} and {format_value(choice)}; keep one"
                )
    return choices


def _add_choices(spec: SlotSpec, node: Node) -> None:
    for choice, synonyms in _parse_choices(node).items():
        if spec.json_type == "boolean" and choice not in BOOLEAN_CHOICES:
            raise node.make_error(f"a boolean has the choices true and false, not {format_value(choice)}")
        spec.choices.setdefault(choice, []).extend(synonyms)


def _add_items(spec: SlotSpec, node: Node) -> None:
    spec.items = {name: parse_slot(field, _FIELD_KEYS) for name, field in node["items"].as_named_nodes().items()}
    if "items" in node and not spec.items:
        raise node["items"].make_error('"items" is empty; list the fields of each item, as in {size: [small, large]}')
    if "required" in node and not spec.items:
        raise node["required"].make_error(
            '"required" in a slot lists the fields of its "items"; to require the slot, list it under an intent'
        )
    spec.multiple |= bool(spec.items)
    spec.required = node["required"].as_texts()
    for item in node["required"].as_list():
        if (name := item.as_text()) not in spec.items:
            raise item.make_error(
                f'the required field {format_value(name)} is not in "items"; {format_suggestion(name, spec.items)}'
                f"The fields are {', '.join(spec.items)}"
            )


def _parse_bound(node: Node, spec: SlotSpec) -> float | None:
    if not node:
        return None
    if spec.type not in ("number", "money"):
        raise node.make_error(f'"{node.name}" needs the type integer, number or money')
    if (bound := parse_number(node.as_text())) is None:
        raise node.make_error(f'"{node.name}" must be a number such as 20 or 0.5, not {format_value(node.value)}')
    return bound


def _parse_value(node: Node, spec: SlotSpec) -> str:
    """Parses a value of the slot `spec`, in the form that a dialogue state holds."""
    text = node.as_text()
    if text == DONTCARE:
        return text
    if spec.json_type == "boolean":
        return str(parse_boolean(node)).lower()
    if problem := _find_value_problem(text, spec):
        raise node.make_error(f"the value {format_value(text)} of {format_value(node.name)} {problem}")
    return text


def _find_value_problem(text: str, spec: SlotSpec) -> str | None:
    import regex

    if spec.choices and text not in spec.choices:
        return (
            f"is not a choice; {format_suggestion(text, spec.choices)}The choices are {', '.join(spec.choices)[:200]}"
        )
    if spec.json_type in ("integer", "number") and parse_number(text) is None:
        return "is not a number; write digits, as in 4 or 12.50"
    if not is_value_allowed(spec, text):
        return f'must be {"an integer" if spec.json_type == "integer" else "a number"} within "min" and "max"'
    if spec.type in _DEFAULT_EXAMPLES and not spec.choices and not is_valid(text, {"format": spec.type}, {}):
        return f"is not a normalized {spec.type}; write it as in {_DEFAULT_EXAMPLES[spec.type]}"
    try:
        if spec.pattern and not regex.fullmatch(spec.pattern, text, timeout=_PATTERN_TIMEOUT_SECONDS):
            return 'does not match "pattern"'
    except TimeoutError:
        return f'takes more than {_PATTERN_TIMEOUT_SECONDS} s to match; simplify "pattern"'
    return None


def check_pattern(pattern: str, location: str) -> str:
    """Returns `pattern` if it compiles within the repeat limit, and otherwise raises an `InputError` at `location`."""
    import regex

    # The compiler unrolls every counted repeat, and the counts of nested groups multiply.
    repeats = [(bool(group), int(count)) for group, count in re.findall(r"(\)?)\{0*([1-9]\d{0,9})", pattern)]
    atom_count = sum(count for is_group, count in repeats if not is_group)
    if prod(count for is_group, count in repeats if is_group) * max(atom_count, 1) > _MAX_REPEAT_COUNT:
        raise InputError(
            f"{location}: the pattern's counts multiply to more than {_MAX_REPEAT_COUNT:,}; write + instead"
        )
    if "\b" in pattern:
        raise InputError(
            f"{location}: in double quotes, YAML reads \\b as a backspace; put the pattern in single quotes"
        )
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise InputError(
            f"{location}: the pattern {format_value(pattern)} is no regular expression ({error}); "
            "put it in single quotes, with a backslash before a literal bracket"
        ) from None
    return pattern


def join_patterns(patterns: list[str]) -> str | None:
    """Returns one regular expression that matches any of `patterns`, or None if there are none."""
    return patterns[0] if len(patterns) == 1 else "|".join(f"(?:{pattern})" for pattern in patterns) or None
