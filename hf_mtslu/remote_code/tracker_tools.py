"""Tool definitions from a `DomainSchema`, and tool calls from a dialogue state."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any

from .domain_schema import DomainSchema, IntentSpec, SlotSpec
from .tool_schema import JsonSchema, UnsupportedSchemaError, is_nullable, is_valid, simplify_schema
from .tool_values import convert_scalar, parse_number

DONTCARE = "dontcare"

# A `datetime` slot has no format, because its value may also be a date, a time or a period.
_TYPE_FORMATS = {"date": "date", "time": "time", "duration": "duration", "email": "email", "url": "uri"}


def to_tools(schema: DomainSchema) -> list[dict[str, Any]]:
    """Returns each intent as a tool definition in the form of OpenAI's Chat Completions API."""
    return [
        {
            "type": "function",
            "function": {
                "name": name,
                **({"description": intent.description} if intent.description else {}),
                "parameters": deepcopy(_get_parameters(schema, name)),
            },
        }
        for name, intent in schema.intents.items()
    ]


def _get_slots(schema: DomainSchema, intent: str) -> dict[str, SlotSpec]:
    spec = schema.intents[intent]
    return {name: schema.get_slot(intent, name) for name in [*spec.required, *spec.optional, *spec.sets]}


def _get_parameters(schema: DomainSchema, intent: str) -> JsonSchema:
    spec = schema.intents[intent]
    return (
        _build_object_schema(_get_slots(schema, intent), spec.required) if spec.parameters is None else spec.parameters
    )


def _get_json_type(spec: SlotSpec) -> str:
    return spec.json_type or ("number" if spec.type in ("number", "money") else "string")


def _build_object_schema(slots: dict[str, SlotSpec], required: list[str]) -> JsonSchema:
    return {
        "type": "object",
        "properties": {name: _build_slot_schema(spec) for name, spec in slots.items()},
        "required": [name for name in required if slots[name].default is None and not slots[name].required_if],
    }


def _build_slot_schema(spec: SlotSpec) -> JsonSchema:
    element = _build_object_schema(spec.items, spec.required) if spec.items else _build_scalar_schema(spec)
    result = {"type": "array", "items": element} if spec.multiple or spec.items else dict(element)
    conditions = " and ".join(f"{name} is {' or '.join(values)}" for name, values in spec.required_if.items())
    if description := " ".join(filter(None, [spec.description, conditions and f"(required if {conditions})"])):
        result["description"] = description
    if isinstance(spec.default, list):
        result["default"] = [convert_scalar(value, "", element) for value in spec.default]
    elif spec.default not in (None, DONTCARE):
        result["default"] = convert_scalar(spec.default, "", element)
    return result


def _build_scalar_schema(spec: SlotSpec) -> JsonSchema:
    json_type = _get_json_type(spec)
    result: JsonSchema = {"type": json_type, "minimum": spec.min, "maximum": spec.max}
    if spec.choices and json_type != "boolean":
        members = [convert_scalar(choice, "", result) for choice in spec.choices if choice != DONTCARE]
        result["enum"] = [member for member in members if member is not None] or None
    elif json_type == "string":
        result["format"] = _TYPE_FORMATS.get(spec.type or "")
    return {keyword: value for keyword, value in result.items() if value is not None}


def is_value_allowed(spec: SlotSpec, value: str | list[str] | list[dict[str, str]]) -> bool:
    """Returns whether `value`, or every element of a list, satisfies the `min`, `max` and `json_type` of `spec`."""
    if isinstance(value, list):
        return all(
            all(is_value_allowed(spec.items.get(name, SlotSpec()), text) for name, text in element.items())
            if isinstance(element, dict)
            else is_value_allowed(spec, element)
            for element in value
        )
    if value == DONTCARE or (spec.json_type != "integer" and spec.min is None and spec.max is None):
        return True
    number = parse_number(value)
    if number is None or (spec.json_type == "integer" and not isinstance(number, int)):
        return False
    return (spec.min is None or number >= spec.min) and (spec.max is None or number <= spec.max)


def _fill_defaults(slots: Mapping[str, SlotSpec], values: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the non-empty values of `slots`, with a slot's default where `values` has none."""
    return {name: value for name, spec in slots.items() if (value := values.get(name) or spec.default)}


def _is_condition_met(spec: SlotSpec, values: Mapping[str, Any]) -> bool:
    for name, accepted in spec.required_if.items():
        value = values.get(name)
        if not any(element in accepted for element in (value if isinstance(value, list) else [value])):
            return False
    return True


def _list_required_slots(intent: IntentSpec, slots: dict[str, SlotSpec], values: Mapping[str, Any]) -> list[str]:
    """Returns the slots that `intent` requires given `values`, in the order to ask for them."""
    filled = _fill_defaults(slots, values)
    required = [
        name
        for name, spec in slots.items()
        if (name in intent.required or spec.required_if) and _is_condition_met(spec, {**values, **filled})
    ]
    if intent.parameters is not None and not intent.unavailable_reason and any("." in name for name in slots):
        stated = [name for name in slots if values.get(name) not in (None, "", [], DONTCARE)]
        nested = _iterate_required_properties(intent.parameters, intent.parameters, "", stated)
        required += [name for name in nested if name in slots and name not in required]
    return required


def _iterate_required_properties(schema: Any, root: JsonSchema, prefix: str, stated: list[str]) -> Iterator[str]:
    """Yields the required slots of an object. An optional nested object counts once one of its slots is `stated`."""
    schema = simplify_schema(schema, root)
    for name, child in _simplify_properties(schema, root).items():
        is_required = name in schema.get("required", []) and not is_nullable(child)
        if "properties" not in child:
            yield from [prefix + name] * is_required
        elif is_required or any(slot.startswith(f"{prefix}{name}.") for slot in stated):
            yield from _iterate_required_properties(child, root, f"{prefix}{name}.", stated)


def _simplify_properties(schema: JsonSchema, root: JsonSchema) -> dict[str, JsonSchema]:
    """Returns the simplified properties of an object. An unsupported property has no slot, and is omitted."""
    properties = {}
    for name, child in schema.get("properties", {}).items():
        try:
            properties[name] = simplify_schema(child, root)
        except UnsupportedSchemaError:
            continue
    return properties


def list_missing_slots(schema: DomainSchema, intent: str | None, values: Mapping[str, Any]) -> list[str]:
    """Returns the required slots of `intent` that have neither a value nor a default, in the order to ask for them.

    A slot with `required_if` is required only while its condition holds. A required field that any record of an `items`
    slot lacks is listed as `slot.field`. `dontcare` counts as a value.
    """
    if intent not in schema.intents:
        return []
    slots, values = _get_slots(schema, intent), {**schema.intents[intent].sets, **values}
    filled, required = _fill_defaults(slots, values), _list_required_slots(schema.intents[intent], slots, values)
    missing = []
    for name, spec in slots.items():
        if name not in filled:
            missing += [name] * (name in required)
        elif spec.items and isinstance(filled[name], list):
            records = [_fill_defaults(spec.items, record) for record in filled[name] if isinstance(record, dict)]
            missing += [f"{name}.{key}" for record in records for key in spec.required if key not in record]
    return list(dict.fromkeys(missing))


@dataclass
class _ArgumentBuilder:
    """Converts state values to the arguments of the JSON Schema `root`, and collects the slots that do not validate."""

    root: JsonSchema
    timezone: tzinfo | None
    invalid_slots: list[str] = field(default_factory=list)

    def build_object(
        self, schema: JsonSchema, slots: Mapping[str, SlotSpec], values: Mapping[str, Any], prefix: str = ""
    ) -> dict[str, Any]:
        arguments = {}
        stated = [name for name in slots if values.get(name) not in (None, "", [], DONTCARE)]
        for name, child in _simplify_properties(schema, self.root).items():
            slot, is_required = prefix + name, name in schema.get("required", [])
            value = values.get(slot) or slots[slot].default if slot in slots else None
            is_nested = "properties" in child and any(other.startswith(f"{slot}.") for other in stated)
            if value and value != DONTCARE:
                arguments[name] = self._build_value(child, slot, slots[slot], value)
            elif is_nested or (is_required and "properties" in child and not child["nullable"]):
                arguments[name] = self.build_object(child, slots, values, f"{slot}.")
            elif is_required and "default" in child and is_valid(child["default"], child, self.root):
                arguments[name] = deepcopy(child["default"])
            elif is_required and is_nullable(child):
                arguments[name] = None
        return arguments

    def _build_value(self, schema: JsonSchema, slot: str, spec: SlotSpec, value: Any) -> Any:
        if schema.get("type") != "array":
            result = convert_scalar(value, slot, schema, self.timezone)
        else:
            element_schema = simplify_schema(schema.get("items", True), self.root)
            elements = [element for element in (value if isinstance(value, list) else [value]) if element != DONTCARE]
            result = [self._build_element(element_schema, slot, spec, element) for element in elements]
            if None in result:
                result = None
        if result is None or not is_valid(result, schema, self.root):
            self.invalid_slots.append(slot)
        return result

    def _build_element(self, schema: JsonSchema, slot: str, spec: SlotSpec, element: Any) -> Any:
        if not spec.items:
            return convert_scalar(element, slot, schema, self.timezone)
        if not isinstance(element, dict):
            return None
        record_builder = _ArgumentBuilder(self.root, self.timezone)
        record = record_builder.build_object(schema, spec.items, element)
        self.invalid_slots += [f"{slot}.{name}" for name in record_builder.invalid_slots]
        return record


def _build_arguments(
    schema: DomainSchema, intent: str, values: Mapping[str, Any], timezone: tzinfo | None
) -> tuple[dict[str, Any], _ArgumentBuilder]:
    root = _get_parameters(schema, intent)
    builder = _ArgumentBuilder(root, timezone)
    return builder.build_object(simplify_schema(root, root), _get_slots(schema, intent), values), builder


def is_argument_valid(
    schema: DomainSchema, intent: str | None, slot: str, value: str, timezone: tzinfo | None = None
) -> bool:
    """Returns whether one value of a scalar `slot` satisfies every keyword of its parameter in the tool `intent`.

    This is stricter than `is_value_allowed`: a date with no time, for example, is not a valid `date-time`.
    """
    if intent not in schema.intents or schema.intents[intent].unavailable_reason:
        return True
    return slot not in _build_arguments(schema, intent, {slot: value}, timezone)[1].invalid_slots


def build_tool_call(
    schema: DomainSchema, intent: str | None, values: Mapping[str, Any], timezone: tzinfo | None = None
) -> dict[str, Any] | None:
    """Returns the call `{"name", "arguments"}` of `intent` for the dialogue state `values`.

    Returns None if a required slot is missing or `dontcare`, the tool is unavailable, or the arguments do not validate.
    `timezone` is the user's. A `date-time` argument has a UTC offset only if it is given.
    """
    if intent not in schema.intents or schema.intents[intent].unavailable_reason:
        return None
    if list_missing_slots(schema, intent, values):
        return None
    values = {**schema.intents[intent].sets, **values}
    required = _list_required_slots(schema.intents[intent], _get_slots(schema, intent), values)
    if any(values.get(name) in (DONTCARE, [DONTCARE]) for name in required):
        return None
    arguments, builder = _build_arguments(schema, intent, values, timezone)
    if builder.invalid_slots or not is_valid(arguments, builder.root, builder.root):
        return None
    return {"name": intent, "arguments": arguments}
