"""A YAML tree with line numbers. Every scalar stays a string, so the intent `no` is not a boolean."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.tool_values import format_state_value
from ..read_context import format_suggestion, format_value

MAX_CHARACTERS = 20_000_000
MAX_NODE_COUNT = 2_000_000
MAX_DEPTH = 100
# The number of characters that the aliases of a file may expand to. Each node adds `_NODE_SIZE` to its text.
MAX_ALIASED_SIZE = 1_000_000
_NODE_SIZE = 10
_ROOT_NAME = "the file"
_NULLS = ("", "~", "null", "Null", "NULL")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


@dataclass(slots=True)
class Node:
    """A scalar, a list or a mapping under the key `name`. A missing key reads as an empty node of any kind.

    `line` is 0 if the node was not parsed from YAML. `style` is YAML's indicator of a quoted or a block scalar.
    """

    value: str | list[Node] | dict[str, Node]
    path: Path | str
    line: int
    name: str = _ROOT_NAME
    style: str = ""

    @property
    def location(self) -> str:
        return f"{self.path}, line {self.line}" if self.line else str(self.path)

    def make_error(self, problem: str) -> InputError:
        return InputError(f"{self.location}: {problem}")

    def __bool__(self) -> bool:
        return bool(self.value) and (bool(self.style) or self.value not in _NULLS)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> Node:
        child = self.as_mapping().get(key)
        return Node("", self.path, self.line, key) if child is None else child

    def unwrap(self, key: str) -> Node:
        """Returns the child under `key`, or this node if it has no such child."""
        return self.value.get(key, self) if isinstance(self.value, dict) else self

    def as_mapping(self, allowed_keys: Collection[str] | None = None) -> dict[str, Node]:
        """Returns the mapping. If `allowed_keys` is given, any other key raises an `InputError`."""
        if not isinstance(self.value, dict):
            if self:
                expected = "indented KEY: VALUE lines" if self.line else "an object"
                raise self.make_error(f"{format_value(self.name)} must hold {expected}, not {format_value(self.value)}")
            return {}
        for key, node in self.value.items() if allowed_keys is not None else ():
            if allowed_keys is not None and key not in allowed_keys:
                yaml_hint = "check its indentation, and put a text with a comma in quotes. " * bool(self.line)
                raise node.make_error(
                    f"the key {format_value(key)} is unknown; {format_suggestion(key, allowed_keys) or yaml_hint}"
                    f"The keys here are {', '.join(allowed_keys)}"
                )
        return self.value

    def as_list(self) -> list[Node]:
        """Returns the list. Any other non-empty node is a list of itself."""
        return self.value if isinstance(self.value, list) else [self] if self else []

    def as_text(self) -> str:
        if not isinstance(self.value, str):
            yaml_hint = "; put a text in quotes if it has a colon or starts with a bracket" * bool(self.line)
            raise self.make_error(f"{format_value(self.name)} must be text, not {format_value(self.value)}{yaml_hint}")
        return self.value.strip()

    def as_optional_text(self) -> str | None:
        return self.as_text() or None if self else None

    def as_texts(self) -> list[str]:
        """Returns the distinct non-empty strings of the list."""
        return list(dict.fromkeys(filter(None, (item.as_text() for item in self.as_list()))))

    def as_named_nodes(self) -> dict[str, Node]:
        """Returns a mapping, or a list of bare names and mappings, as one mapping."""
        nodes: dict[str, Node] = {}
        for item in self.as_list():
            is_bare = isinstance(item.value, str)
            for name, node in ({item.as_text(): replace(item, value="")} if is_bare else item.as_mapping()).items():
                if not name or (nodes.get(name) and node):
                    raise node.make_error(
                        f"in {format_value(self.name)}, the name {format_value(name)} is empty or repeated"
                    )
                nodes[name] = nodes.get(name) or node
        return nodes


def build_node(value: Any, source_name: str) -> Node:
    """Converts Python data to a tree in which a node's location is its key path."""

    def format_scalar(scalar: Any) -> str:
        return format_state_value(scalar) if isinstance(scalar, int | float) else str(scalar)

    def build(item: Any, name: str, keys: tuple[str, ...]) -> Node:
        if len(keys) > MAX_DEPTH:
            raise InputError(f"{source_name} nests deeper than the limit of {MAX_DEPTH}; flatten it")
        node = Node("", f"{source_name}, key {'.'.join(keys)[-200:]}" if keys else source_name, 0, name)
        if isinstance(item, Mapping):
            children = {format_scalar(key): child for key, child in item.items()}
            node.value = {key: build(child, key, (*keys, key[:80])) for key, child in children.items()}
        elif isinstance(item, list | tuple):
            node.value = [build(child, name, (*keys, str(index))) for index, child in enumerate(item)]
        elif item is not None:
            node.value, node.style = format_scalar(item), '"'
        return node

    return build(value, _ROOT_NAME, ())


def parse_documents(text: str, path: Path) -> list[Node]:
    """Returns the root node of each YAML document in `text`."""
    import yaml

    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} is over the limit of {MAX_CHARACTERS:,} characters for YAML; split it")
    # libyaml rejects a surrogate pair written as two escapes, which JSON writers use for emoji.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ and not _SURROGATE_ESCAPE.search(text) else yaml.BaseLoader
    try:
        _check_limits(yaml.parse(text, loader), path)
        return [_convert_node(root, path, _ROOT_NAME, {}) for root in yaml.compose_all(text, loader)]
    except yaml.MarkedYAMLError as error:
        lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark] or [1]
        start = f" that began on line {lines[-1]}" * (lines[-1] != lines[0])
        cause = " ".join(filter(None, [error.problem, error.context and error.context + start]))
        raise InputError(
            f"{path}, line {lines[0]}: it is not valid YAML ({cause}); indent with plain spaces, "
            "and put a text in single quotes if it has a colon or a backslash, or starts with a bracket or *"
        ) from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise InputError(f"{path} is not valid YAML ({' '.join(str(error).split())[:200]})") from None


def _check_limits(events: Iterable[Any], path: Path) -> None:
    """Checks the parser's events before composing, because libyaml's composer overflows the stack on deep nesting."""
    import yaml

    open_collections: list[tuple[str | None, int]] = []
    size_by_anchor: dict[str | None, int] = {}
    total_size = aliased_size = 0
    for index, event in enumerate(events):
        problem = None
        if isinstance(event, yaml.ScalarEvent):
            size_by_anchor[event.anchor] = _NODE_SIZE + len(event.value)
            total_size += size_by_anchor[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, total_size))
            total_size += _NODE_SIZE
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start_size = open_collections.pop()
            size_by_anchor[anchor] = total_size - start_size
        elif isinstance(event, yaml.AliasEvent) and event.anchor in size_by_anchor:
            total_size += size_by_anchor[event.anchor]
            aliased_size += size_by_anchor[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            problem = f"it is not valid YAML (*{str(event.anchor)[:60]} is not defined above); put the text in quotes"
        if len(open_collections) > MAX_DEPTH:
            problem = f"it nests deeper than the limit of {MAX_DEPTH}; flatten it"
        elif aliased_size > MAX_ALIASED_SIZE:
            problem = f"its aliases repeat more than the limit of {MAX_ALIASED_SIZE:,} characters; use fewer"
        elif index > MAX_NODE_COUNT:
            problem = f"it has more than the limit of {MAX_NODE_COUNT:,} keys and values; split it"
        if problem:
            raise InputError(f"{path}, line {event.start_mark.line + 1}: {problem}")


def _convert_node(composed: Any, path: Path, name: str, converted: dict[int, Node]) -> Node:
    """Converts a PyYAML node. `converted` caches collections by id, so that an alias adds no recursion."""
    if id(composed) in converted:
        return replace(converted[id(composed)], name=name)
    node = Node("", path, composed.start_mark.line + 1, name)
    if composed.id == "scalar":
        node.value, node.style = _join_surrogates(composed.value, node), composed.style or ""
        return node
    if composed.id == "sequence":
        node.value = [_convert_node(item, path, name, converted) for item in composed.value]
    else:
        node.value = _convert_mapping(composed.value, path, converted)
    converted[id(composed)] = node
    return node


def _convert_mapping(pairs: list[tuple[Any, Any]], path: Path, converted: dict[int, Node]) -> dict[str, Node]:
    children: dict[str, Node] = {}
    for composed_key, composed_value in pairs:
        key = _convert_node(composed_key, path, "a key", converted)
        name = key.as_text()
        if name in children:
            raise key.make_error(
                f"the key {format_value(name)} occurs twice, here and on line {children[name].line}; merge them"
            )
        children[name] = _convert_node(composed_value, path, name, converted)
        children[name].line = key.line
    for inherited in children.pop("<<").as_list() if "<<" in children else ():
        children = inherited.as_mapping() | children
    return children


def _join_surrogates(text: str, node: Node) -> str:
    try:
        return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise node.make_error("it has half of a character, such as a cut emoji (\\ud83d); remove that") from None
