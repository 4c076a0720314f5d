"""Tool definitions: the JSON forms of OpenAI, Anthropic, Gemini and MCP, typed functions and Pydantic models."""

import inspect
import json
import typing
from collections.abc import Iterator, Mapping
from typing import Any

from ...remote_code.domain_schema import DomainSchema, IntentSpec
from ...remote_code.errors import InputError
from ..read_context import format_value
from .json_schema import SCALAR_TYPES, convert_parameters

_LIST_KEYS = ("tools", "functions", "functionDeclarations", "function_declarations")
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema")
# A list holds tools if one of its first entries is a function tool. Provider tools may precede that.
_INSPECTED_ENTRY_COUNT = 20
_MESSAGE_KEYS = ("role", "content", "text", "utterance", "messages", "arguments")


def is_tool_definition(value: Any) -> bool:
    """Returns whether `value` is a function, a class, or one tool definition in a JSON form."""
    if not isinstance(value, Mapping):
        return inspect.isroutine(value) or inspect.isclass(value) or hasattr(value, "inputSchema")
    if any(key in value for key in _MESSAGE_KEYS):
        return False
    if isinstance(function := value.get("function"), Mapping):
        return "name" in function and "arguments" not in function
    if value.get("type") == "function":
        return "name" in value
    schemas = [value[key] for key in _SCHEMA_KEYS if isinstance(value.get(key), Mapping)]
    return "name" in value and any(not schema or "type" in schema or "properties" in schema for schema in schemas)


def find_tool_list(value: Any) -> list[Any] | None:
    """Returns the tools in a list, a request, an MCP `tools/list` result or a single definition, or else None."""
    if is_tool_definition(value):
        return [value]
    if isinstance(value, list | tuple):
        has_tools = any(map(is_tool_definition, _flatten_tools(value[:_INSPECTED_ENTRY_COUNT])))
        return list(_flatten_tools(value)) if has_tools else None
    if not isinstance(value, Mapping):
        return None
    container = value["result"] if isinstance(value.get("result"), Mapping) else value
    lists = [container[key] for key in _LIST_KEYS if isinstance(container.get(key), list | tuple)]
    return list(_flatten_tools(lists[0])) if lists else None


def _flatten_tools(entries: list[Any] | tuple[Any, ...]) -> Iterator[Any]:
    """Yields each entry, or the declarations that a Gemini entry groups."""
    for entry in entries:
        groups = [entry.get(key) for key in _LIST_KEYS[2:]] if isinstance(entry, Mapping) else []
        yield from next((group for group in groups if isinstance(group, list)), [entry])


def convert_tools(tools: list[Any], source_name: str, schema: DomainSchema) -> DomainSchema:
    """Adds one intent for each tool to `schema`, and returns it. Errors begin with `source_name`."""
    for number, tool in enumerate(tools, 1):
        try:
            name, intent = _convert_tool(tool)
            if name in schema.intents:
                raise InputError(f"the name {format_value(name)} is already used; give each tool a unique name")
        except InputError as error:
            raise InputError(f"{source_name}, tool {number}: {error}") from None
        add_intent(schema, name, intent)
    return schema


def add_intent(schema: DomainSchema, name: str, intent: IntentSpec) -> None:
    """Adds `intent`, and moves each of its slots to `schema.slots` unless a different one there has the same name."""
    intent.slots = {slot: spec for slot, spec in intent.slots.items() if schema.slots.setdefault(slot, spec) != spec}
    schema.intents[name] = intent


def _convert_tool(tool: Any) -> tuple[str, IntentSpec]:
    definition = _build_definition(tool)
    tool_type = "function" if "function" in definition else definition.get("type") or "function"
    if isinstance(tool_type, str) and isinstance(definition.get(tool_type), dict):
        definition = definition[tool_type]
    parameters = next((definition[key] for key in _SCHEMA_KEYS if definition.get(key) is not None), None)
    is_function = tool_type == "function" or parameters is not None
    name = definition.get("name", None if is_function else tool_type)
    if not isinstance(name, str) or not name.strip():
        raise InputError('"name" is missing; write {"name": ..., "description": ..., "parameters": {...}}')
    if not isinstance(parameters, dict | None):
        raise InputError(
            f"the parameters of {format_value(name)} must be a JSON Schema object, not {format_value(parameters)}"
        )
    if is_function:
        intent = convert_parameters({"type": "object", "properties": {}} if parameters is None else parameters)
    else:
        intent = IntentSpec(
            unavailable_reason=f"its type is {format_value(tool_type)}, and only functions can be called"
        )
    description = definition.get("description")
    intent.description = description.strip() or None if isinstance(description, str) else None
    return name, intent


def _build_definition(tool: Any) -> dict[str, Any]:
    """Returns `tool` as JSON data that shares no object with the caller's."""
    if inspect.isroutine(tool) or inspect.isclass(tool):
        tool = _describe_callable(tool)
    elif hasattr(tool, "model_dump"):
        tool = tool.model_dump(mode="json", by_alias=True, exclude_none=True)
    if not isinstance(tool, Mapping):
        raise InputError(f"expected a tool definition, a typed function or a Pydantic model, got {format_value(tool)}")
    try:
        return json.loads(json.dumps(dict(tool), allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the definition is not valid JSON data ({str(error)[:200]})") from None


def _describe_callable(tool: Any) -> dict[str, Any]:
    """Returns the definition of a typed function, a Pydantic model, a dataclass or a `TypedDict`."""
    import docstring_parser
    import pydantic

    try:
        parameters = pydantic.TypeAdapter(tool).json_schema()
        annotations = typing.get_type_hints(tool, include_extras=True) if inspect.isroutine(tool) else {}
    except (pydantic.PydanticUserError, NameError, TypeError) as error:
        cause = str(error).splitlines()[0][:300]
        raise InputError(f"{tool.__name__} has an annotation with no JSON Schema form ({cause})") from None
    # Pydantic reports a class's docstring, and omits an inherited or a generated one.
    text = parameters.pop("description", None) if inspect.isclass(tool) else inspect.getdoc(tool)
    docstring = docstring_parser.parse(text or "")
    descriptions = {parameter.arg_name: parameter.description for parameter in docstring.params}
    for name, annotation in annotations.items():
        labels = [item for item in getattr(annotation, "__metadata__", ()) if isinstance(item, str)]
        descriptions |= {name: labels[0]} if labels else {}
    for name, schema in parameters.get("properties", {}).items():
        if inspect.isroutine(tool) and name not in annotations and type(schema.get("default")) in SCALAR_TYPES:
            schema.setdefault("type", SCALAR_TYPES[type(schema["default"])])
        if description := descriptions.get(name):
            schema.setdefault("description", " ".join(description.split()))
    summary = " ".join((docstring.description or "").split())
    return {"name": tool.__name__, "description": summary, "parameters": parameters}
