"""The subset of JSON Schema that tool parameters may use: simplification and validation."""

import json
import re
import sys
from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any
from urllib.parse import unquote

JsonSchema = dict[str, Any]

MAX_SCHEMA_DEPTH = 12
MAX_UNION_SIZE = 1000
_PATTERN_TIMEOUT_SECONDS = 0.05
# Regular expressions for the string formats that have no slot type.
FORMAT_PATTERNS = {
    "uuid": r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "ipv4": r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])",
}
_FORMAT_CHECKS: dict[str, Callable[[str], object]] = {
    "date": lambda text: date.fromisoformat(text).isoformat() == text,
    "time": lambda text: ":" in text and time.fromisoformat(text) is not None,
    "date-time": lambda text: "T" in text and datetime.fromisoformat(text),
    "duration": re.compile(
        r"P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)"
    ).fullmatch,
    "email": re.compile(r"[^@\s]+@[^@\s]+").fullmatch,
    "uri": re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[!#-;=?-\[\]_a-z~]+").fullmatch,
    **{name: re.compile(pattern).fullmatch for name, pattern in FORMAT_PATTERNS.items()},
}
_TYPE_ALIASES = {
    **{"dict": "object", "list": "array", "tuple": "array"},
    **{"str": "string", "int": "integer", "float": "number", "double": "number", "bool": "boolean"},
}
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    **{"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)},
    **{"array": (list,), "object": (dict,), "null": (type(None),)},
}
_UNSUPPORTED_KEYWORDS = (
    *("not", "if", "prefixItems", "contains", "patternProperties", "propertyNames", "minProperties", "maxProperties"),
    *("dependentRequired", "dependentSchemas", "dependencies", "unevaluatedItems", "contentEncoding"),
    *("$dynamicRef", "$recursiveRef"),
)
_ANNOTATION_KEYWORDS = ("title", "description", "default", "examples", "$defs", "definitions", "nullable")
_KEYWORD_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"], (int, float)),
    **dict.fromkeys(["minLength", "maxLength", "minItems", "maxItems"], (int,)),
    **dict.fromkeys(["pattern", "format", "$ref"], (str,)),
    **dict.fromkeys(["enum", "required", "anyOf", "oneOf", "allOf"], (list,)),
    **{"type": (str, list), "properties": (dict,), "items": (dict, bool), "additionalProperties": (dict, bool)},
}
# For each JSON type, the keywords that constrain it, as predicates of a value and the keyword's argument.
_CONSTRAINTS: dict[str, dict[str, Callable[[Any, Any], object]]] = {
    "number": {
        "minimum": lambda value, bound: value >= bound,
        "maximum": lambda value, bound: value <= bound,
        "exclusiveMinimum": lambda value, bound: value > bound,
        "exclusiveMaximum": lambda value, bound: value < bound,
        "multipleOf": lambda value, factor: factor > 0 and value / factor % 1 == 0,
    },
    "string": {
        "minLength": lambda value, length: len(value) >= length,
        "maxLength": lambda value, length: len(value) <= length,
        "format": lambda value, name: _has_format(value, name),
        "pattern": lambda value, pattern: _matches_pattern(value, pattern),
    },
    "array": {
        "minItems": lambda value, count: len(value) >= count,
        "maxItems": lambda value, count: len(value) <= count,
        "uniqueItems": lambda value, is_unique: (
            not is_unique or len({json.dumps(item, sort_keys=True) for item in value}) == len(value)
        ),
    },
    "object": {"required": lambda value, names: all(name in value for name in names)},
}


class UnsupportedSchemaError(ValueError):
    """A schema uses a construct that cannot be filled from a dialogue state. The message names the construct."""


def simplify_schema(schema: Any, root: JsonSchema, depth: int = 0) -> JsonSchema:
    """Returns `schema` with its top level in a normal form. Its `properties` and `items` are not simplified.

    The result has no `$ref`, `allOf`, `anyOf`, `oneOf` or `const`. Its `type` is one standard name or is absent, and
    `nullable` says whether it accepts null. It accepts no value that `schema` rejects.

    Raises:
        UnsupportedSchemaError: If `schema` is malformed or has no such form.
    """
    if depth > MAX_SCHEMA_DEPTH:
        raise UnsupportedSchemaError(f"a recursive schema, or more than {MAX_SCHEMA_DEPTH} levels of nesting")
    result = {} if schema is True else _check_keywords(schema)
    if "const" in result:
        result = _intersect_schemas({"enum": [result.pop("const")]}, result)
    declares_nullable = result.get("nullable") is True
    parts = [_resolve_reference(result.pop("$ref"), root)] if "$ref" in result else []
    parts += result.pop("allOf", [])
    if len(parts) > 1:
        raise UnsupportedSchemaError('"allOf" with several schemas')
    result = _normalize_type(result)
    for part in parts:
        result = _intersect_schemas(simplify_schema(part, root, depth + 1), result)
    for keyword in ("anyOf", "oneOf"):
        if keyword in result:
            result = _intersect_schemas(_simplify_union(result.pop(keyword), keyword, root, depth + 1), result)
    return result | {"nullable": True} if declares_nullable else result


def _check_keywords(schema: Any) -> JsonSchema:
    if not isinstance(schema, dict):
        raise UnsupportedSchemaError("a schema that is not a JSON object")
    for keyword, value in schema.items():
        if keyword in _UNSUPPORTED_KEYWORDS:
            raise UnsupportedSchemaError(f'the keyword "{keyword}"')
        if keyword in _KEYWORD_TYPES and type(value) not in _KEYWORD_TYPES[keyword]:
            raise UnsupportedSchemaError(f'a "{keyword}" of type {type(value).__name__}')
        if keyword in _KEYWORD_TYPES and isinstance(value, int) and abs(value) > sys.float_info.max:
            raise UnsupportedSchemaError(f'a "{keyword}" outside the range of a float')
    if not all(isinstance(name, str) for name in [*schema.get("required", []), *schema.get("properties", {})]):
        raise UnsupportedSchemaError("a property name that is not a string")
    return dict(schema)


def _resolve_reference(reference: str, root: JsonSchema) -> Any:
    base, *keys = reference.split("/")
    target: Any = root if base == "#" else None
    for key in keys:
        target = target.get(unquote(key).replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    if target is None:
        raise UnsupportedSchemaError(f'a "$ref" to {reference[:80]!r}, which is not in the tool definition')
    return target


def _normalize_type(schema: JsonSchema) -> JsonSchema:
    declared = schema.pop("type", "any")
    names = {str(name).lower() for name in (declared if isinstance(declared, list) else [declared])}
    names = {_TYPE_ALIASES.get(name, name) for name in names}
    schema["nullable"] = bool(names & {"null", "any"}) and None in schema.get("enum", [None])
    if "any" in names:
        return schema
    names = names - {"null", *(["integer"] if "number" in names else [])} or {"null"}
    if len(names) > 1 or not names <= _PYTHON_TYPES.keys():
        raise UnsupportedSchemaError(f"the type {str(declared)[:80]!r}")
    return schema | {"type": names.pop()}


def _intersect_schemas(inner: JsonSchema, outer: JsonSchema) -> JsonSchema:
    """Returns a schema with the constraints of both arguments, and the annotations of `outer` where both have one."""
    for keyword in inner.keys() & outer.keys():
        if keyword not in _ANNOTATION_KEYWORDS and inner[keyword] != outer[keyword]:
            raise UnsupportedSchemaError(f'two different values of "{keyword}"')
    for closed, other in ((inner, outer), (outer, inner)):
        if closed.get("additionalProperties", True) is not True and "properties" in other.keys() - closed.keys():
            raise UnsupportedSchemaError('"additionalProperties" apart from its "properties"')
    return inner | outer | ({"nullable": inner["nullable"] and outer["nullable"]} if "nullable" in inner else {})


def _simplify_union(members: list[Any], keyword: str, root: JsonSchema, depth: int) -> JsonSchema:
    """Simplifies a union of null with one schema, with constants, or with the two forms of a decimal number."""
    if len(members) > MAX_UNION_SIZE:
        raise UnsupportedSchemaError(f'"{keyword}" with more than {MAX_UNION_SIZE} schemas')
    # Each member counts as a level, so that unions of references to unions cannot take exponential time.
    member_depth = max(depth + 1, min(depth + len(members), MAX_SCHEMA_DEPTH - 1))
    simplified = [simplify_schema(member, root, member_depth) for member in members]
    null_count = sum(member["nullable"] for member in simplified)
    nullable = {"nullable": null_count == 1 if keyword == "oneOf" else null_count > 0}
    branches = [member for member in simplified if member.get("type") != "null"]
    if len(branches) == 1:
        return branches[0] | nullable
    if branches and all("enum" in branch for branch in branches):
        constants = [value for branch in branches for value in branch["enum"] if is_valid(value, branch, root)]
        if keyword == "anyOf" or len({str(value) for value in constants}) == len(constants):
            return {"enum": constants} | nullable
    numbers = [branch for branch in branches if branch.get("type") == "number" and "enum" not in branch]
    # Pydantic writes a `Decimal` as a number or a string.
    is_numeric = all(
        branch.get("type") in ("number", "integer", "string") and "enum" not in branch for branch in branches
    )
    if keyword == "anyOf" and len(numbers) == 1 and is_numeric:
        return numbers[0] | nullable
    raise UnsupportedSchemaError(f'"{keyword}" with several types')


def _matches_pattern(text: str, pattern: str) -> bool:
    import regex  # unlike `re`, it has a timeout; `transformers` requires it too

    try:
        return bool(regex.search(pattern, text, timeout=_PATTERN_TIMEOUT_SECONDS))
    except (TimeoutError, regex.error):
        return False


def _has_format(text: str, name: str) -> bool:
    try:
        return name not in _FORMAT_CHECKS or bool(_FORMAT_CHECKS[name](text))
    except ValueError:
        return False


def is_valid(value: Any, schema: Any, root: JsonSchema) -> bool:
    """Returns whether `value` validates against `schema`. An unsupported schema accepts no value."""
    try:
        schema = simplify_schema(schema, root)
    except UnsupportedSchemaError:
        return False
    if value is None:
        return bool(schema["nullable"])
    if "type" in schema and type(value) not in _PYTHON_TYPES[schema["type"]]:
        return False
    if "enum" in schema and not any(
        value == member and isinstance(value, bool) == isinstance(member, bool) for member in schema["enum"]
    ):
        return False
    checks = next((checks for name, checks in _CONSTRAINTS.items() if type(value) in _PYTHON_TYPES[name]), {})
    if not all(check(value, schema[keyword]) for keyword, check in checks.items() if keyword in schema):
        return False
    if isinstance(value, list):
        return all(is_valid(item, schema.get("items", True), root) for item in value)
    properties, additional = schema.get("properties", {}), schema.get("additionalProperties", True)
    return not isinstance(value, dict) or all(
        is_valid(item, properties.get(name, additional), root) for name, item in value.items()
    )


def is_nullable(schema: JsonSchema) -> bool:
    """Returns whether a simplified schema declares null as a value, which is how strict tools mark an option."""
    return bool(schema["nullable"]) and ("type" in schema or "enum" in schema)
