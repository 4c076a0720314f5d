"""Converts the JSON Schema of a tool's parameters to slots."""

import math
import re
from copy import deepcopy
from typing import Any

from ...remote_code.domain_schema import BOOLEAN_CHOICES, IntentSpec, SlotSpec
from ...remote_code.errors import InputError
from ...remote_code.tool_schema import (
    FORMAT_PATTERNS,
    JsonSchema,
    UnsupportedSchemaError,
    is_nullable,
    is_valid,
    simplify_schema,
)
from ...remote_code.tool_values import FORMAT_TYPES, convert_scalar, find_time_format, format_state_value
from .slot_specs import check_pattern

MAX_PARAMETER_COUNT = 500
_UNCONSTRAINED_FORMATS = (None, "password", "string", "text", "enum")
SCALAR_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_ANCHORED_PATTERN = re.compile(r"\^(.*[^\\])\$")


def convert_parameters(parameters: JsonSchema) -> IntentSpec:
    """Returns the intent for a tool's `parameters`, with every slot in `IntentSpec.slots`."""
    converter = _ParameterConverter(parameters)
    try:
        schema = simplify_schema(parameters, parameters)
        if schema.get("type", "object") != "object":
            raise UnsupportedSchemaError(f'the type "{schema["type"]}" in place of "object"')
        converter.add_properties(schema, "", is_required=True, depth=0)
    except UnsupportedSchemaError as error:
        converter.intent.unavailable_reason = f"its parameters use {error}"
    return converter.intent


class _ParameterConverter:
    def __init__(self, root: JsonSchema) -> None:
        self.root = root
        self.intent = IntentSpec(parameters=root)
        self.parameter_count = 0

    def add_properties(self, schema: JsonSchema, prefix: str, *, is_required: bool, depth: int) -> None:
        """Adds a slot for each scalar or array property of an object, and recurses into nested objects."""
        properties, required = _list_properties(schema, is_root=not prefix)
        for name, child in properties.items():
            self.parameter_count += 1
            if self.parameter_count > MAX_PARAMETER_COUNT:
                raise UnsupportedSchemaError(f"more than {MAX_PARAMETER_COUNT} properties")
            try:
                self._add_property(child, prefix + name, is_required and name in required, depth + 1)
            except UnsupportedSchemaError as error:
                # If a user states a value that no slot holds, a call without it is wrong.
                if not self.intent.unavailable_reason and (name in required or not _is_omissible(child)):
                    self.intent.unavailable_reason = f"the parameter {(prefix + name)[:200]!r} uses {error}"

    def _add_property(self, schema: Any, name: str, is_required: bool, depth: int) -> None:
        schema = simplify_schema(schema, self.root, depth)
        is_required = is_required and not is_nullable(schema)
        if schema.get("type") == "null":
            return
        if _is_object(schema):
            self.add_properties(schema, f"{name}.", is_required=is_required, depth=depth)
            return
        if name in self.intent.slots:
            raise UnsupportedSchemaError("a name that a nested parameter has too")
        spec = (
            self._convert_array(name, schema) if schema.get("type") == "array" else self._convert_scalar(name, schema)
        )
        self._annotate_slot(spec, name, schema, is_required)
        self.intent.slots[name] = spec
        has_default = "default" in schema and is_valid(schema["default"], schema, self.root)
        is_asked = is_required and (spec.default is not None or not has_default or schema["default"] is None)
        (self.intent.required if is_asked else self.intent.optional).append(name)

    def _convert_array(self, name: str, schema: JsonSchema) -> SlotSpec:
        if "enum" in schema:
            raise UnsupportedSchemaError('an "enum" of arrays')
        element = simplify_schema(schema.get("items", True), self.root)
        if not _is_object(element):
            spec = self._convert_scalar(name, element)
            spec.multiple, spec.description = True, _get_description(element)
            return spec
        properties, required = _list_properties(element, is_root=False)
        if not 0 < len(properties) <= MAX_PARAMETER_COUNT:
            raise UnsupportedSchemaError(f"array items with {len(properties)} properties")
        spec = SlotSpec(multiple=True, description=_get_description(element))
        for field_name, field_schema in properties.items():
            field = simplify_schema(field_schema, self.root)
            is_required = field_name in required and not is_nullable(field)
            spec.items[field_name] = self._convert_scalar(field_name, field)
            self._annotate_slot(spec.items[field_name], field_name, field, is_required)
            spec.required += [field_name] * is_required
        return spec

    def _convert_scalar(self, name: str, schema: JsonSchema) -> SlotSpec:
        json_type = schema.get("type", "string")
        if json_type in ("array", "null") or _is_object(schema):
            raise UnsupportedSchemaError(f"an array that contains a nested {schema.get('type', 'object')}")
        if "pattern" in schema:
            _check_pattern(schema["pattern"])
        if "enum" in schema:
            return self._convert_enum(schema)
        if json_type == "boolean":
            return SlotSpec(choices=deepcopy(BOOLEAN_CHOICES), json_type="boolean")
        return _convert_string(name, schema) if json_type == "string" else _convert_number(schema)

    def _convert_enum(self, schema: JsonSchema) -> SlotSpec:
        members = [member for member in schema["enum"] if member is not None]
        if not all(type(member) in SCALAR_TYPES for member in members):
            raise UnsupportedSchemaError('an "enum" of arrays or objects')
        constraints = {keyword: value for keyword, value in schema.items() if keyword != "enum"}
        members = [member for member in members if member != "" and is_valid(member, constraints, self.root)]
        if not members:
            raise UnsupportedSchemaError('an "enum" with no value of its "type"')
        spec = SlotSpec(choices={format_state_value(member): [] for member in members})
        json_types = {SCALAR_TYPES[type(member)] for member in members}
        if json_types == {"boolean"}:
            spec.json_type, spec.choices = "boolean", {name: list(BOOLEAN_CHOICES[name]) for name in spec.choices}
        elif json_types <= {"integer", "number"}:
            spec.type, spec.json_type = "number", schema.get("type") or max(json_types)
        return spec

    def _annotate_slot(self, spec: SlotSpec, name: str, schema: JsonSchema, is_required: bool) -> None:
        """Sets the description, and the default if a dialogue state can represent it. A required constant is one."""
        spec.description = _get_description(schema) or spec.description
        is_constant = is_required and len(schema.get("enum", [])) == 1
        default = schema["enum"][0] if is_constant else schema.get("default")
        elements: list[Any] = default if isinstance(default, list) else [default]
        if default in ("", []) or not all(type(element) in SCALAR_TYPES for element in elements):
            return
        element_schema = simplify_schema(schema.get("items", True), self.root) if spec.multiple else schema
        texts = list(map(format_state_value, elements))
        converted = [convert_scalar(text, name, element_schema) for text in texts]
        if (
            converted == elements
            and spec.multiple == isinstance(default, list)
            and is_valid(default, schema, self.root)
        ):
            spec.default = texts if spec.multiple else texts[0]


def _is_object(schema: JsonSchema) -> bool:
    return schema.get("type", "object" if "properties" in schema else None) == "object"


def _list_properties(schema: JsonSchema, *, is_root: bool) -> tuple[dict[str, Any], list[str]]:
    """Returns an object's properties, required ones first, and the names of the required ones."""
    properties, required = schema.get("properties", {}), schema.get("required", [])
    additional = schema.get("additionalProperties", not is_root)
    if "enum" in schema:
        raise UnsupportedSchemaError('an "enum" of objects')
    if (isinstance(additional, dict) and additional) or (additional is not False and not properties):
        raise UnsupportedSchemaError('an object with free-form keys ("additionalProperties")')
    if undeclared := [name for name in required if name not in properties]:
        raise UnsupportedSchemaError(f'the required property {undeclared[0][:80]!r}, which is not in "properties"')
    return {name: properties[name] for name in [*required, *properties]}, required


def _is_omissible(schema: Any) -> bool:
    """Returns whether an optional parameter is one that a caller is not meant to set."""
    return schema is False or (isinstance(schema, dict) and True in (schema.get("readOnly"), schema.get("deprecated")))


def _get_description(schema: JsonSchema) -> str | None:
    description = schema.get("description")
    return description.strip() or None if isinstance(description, str) else None


def _check_pattern(pattern: str) -> None:
    try:
        check_pattern(pattern, "pattern")
    except InputError:
        raise UnsupportedSchemaError(f"the pattern {pattern[:80]!r}, which cannot be compiled") from None


def _convert_string(name: str, schema: JsonSchema) -> SlotSpec:
    string_format = schema.get("format")
    if string_format not in (*FORMAT_TYPES, *FORMAT_PATTERNS, *_UNCONSTRAINED_FORMATS):
        raise UnsupportedSchemaError(f"the format {str(string_format)[:80]!r}")
    time_format = find_time_format(name, schema)
    if slot_type := time_format[0] if time_format else FORMAT_TYPES.get(string_format or ""):
        return SlotSpec(slot_type)
    # A JSON Schema pattern matches anywhere in a value, so only an anchored one describes the whole value.
    anchored = _ANCHORED_PATTERN.fullmatch(schema.get("pattern", ""))
    return SlotSpec(pattern=anchored[1].replace("$|^", "|") if anchored else FORMAT_PATTERNS.get(string_format or ""))


def _convert_number(schema: JsonSchema) -> SlotSpec:
    lower = [schema["minimum"]] if "minimum" in schema else []
    upper = [schema["maximum"]] if "maximum" in schema else []
    is_integer = schema["type"] == "integer"
    if (bound := schema.get("exclusiveMinimum")) is not None:
        lower.append(bound // 1 + 1 if is_integer else math.nextafter(bound, math.inf))
    if (bound := schema.get("exclusiveMaximum")) is not None:
        upper.append(-(-bound // 1) - 1 if is_integer else math.nextafter(bound, -math.inf))
    return SlotSpec("number", json_type=schema["type"], min=max(lower, default=None), max=min(upper, default=None))
