"""Validates stored JSON against a shape.

A shape is one of:
- a type;
- a set of allowed values;
- a tuple of alternative shapes;
- a list of one shape, for an array of any length, or of several, for an array of exactly those items;
- a dict of shapes by key, in which `str` stands for any key. Every key is optional.
"""

from dataclasses import is_dataclass
from itertools import repeat
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin, get_type_hints

_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    int: "an integer",
    float: "a number",
    bool: "a boolean",
    list: "an array",
    dict: "an object",
    NoneType: "null",
}


class ShapeError(NamedTuple):
    """The keys that lead to an invalid value, and its expected shape, which is None for an unknown key."""

    path: tuple[str | int, ...]
    shape: Any

    def __str__(self) -> str:
        subject = f"the key {'.'.join(map(str, self.path))!r:.120}" if self.path else "the top level"
        return f"{subject} is unknown" if self.shape is None else f"{subject} must be {_describe_shape(self.shape)}"


def find_shape_error(value: Any, shape: Any) -> ShapeError | None:
    """Returns the first part of `value` that does not match `shape`, or None."""
    if isinstance(shape, type):
        is_valid = isinstance(value, shape)
    elif isinstance(shape, set):
        is_valid = not isinstance(value, list | dict) and value in shape
    elif isinstance(shape, tuple):
        errors = [find_shape_error(value, alternative) for alternative in shape]
        if None not in errors and (nested := [error for error in errors if error and error.path]):
            return nested[0]
        is_valid = None in errors
    elif is_valid := isinstance(value, type(shape)) and (isinstance(shape, dict) or len(shape) in (1, len(value))):
        return _find_child_error(value, shape)
    return None if is_valid else ShapeError((), shape)


def derive_shape(annotation: Any, known_shapes: dict[type, Any]) -> Any:
    """Returns the shape of a type annotation. `Annotated[T, shape]` has `shape`.

    `known_shapes` receives the shape of each dataclass, which also ends the recursion for one that contains itself.
    """
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return arguments[1]
    if origin in (UnionType, Union):
        return tuple(derive_shape(argument, known_shapes) for argument in arguments)
    if origin is list:
        return [derive_shape(arguments[0], known_shapes)]
    if origin is dict:
        return {str: derive_shape(arguments[1], known_shapes)}
    if isinstance(annotation, type) and is_dataclass(annotation):
        if annotation not in known_shapes:
            shape = known_shapes[annotation] = {}
            for name, hint in get_type_hints(annotation, include_extras=True).items():
                shape[name] = derive_shape(hint, known_shapes)
        return known_shapes[annotation]
    return {float: (float, int), Any: object}.get(annotation, annotation)


def _find_child_error(value: Any, shape: Any) -> ShapeError | None:
    children: Any
    if isinstance(shape, dict):
        children = ((key, child, shape.get(key) or shape.get(str)) for key, child in value.items())
    else:
        children = zip(range(len(value)), value, repeat(shape[0]) if len(shape) == 1 else shape, strict=False)
    for key, child, child_shape in children:
        if child_shape is None:
            return ShapeError((key,), None)
        if type(child) is not child_shape and (error := find_shape_error(child, child_shape)):
            return ShapeError((key, *error.path), error.shape)
    return None


def _describe_shape(shape: Any) -> str:
    if isinstance(shape, tuple):
        return " or ".join(map(_describe_shape, shape))
    if isinstance(shape, set):
        return f"one of {', '.join(sorted('null' if value is None else repr(value) for value in shape))}"
    if isinstance(shape, list) and len(shape) > 1:
        return f"an array of {len(shape)} items"
    return _TYPE_NAMES[shape if isinstance(shape, type) else type(shape)]
