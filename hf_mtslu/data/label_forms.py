"""The one conversion from a label's two public forms, a string or a list of strings, to a list."""

from collections.abc import Iterable


def as_list(label: str | Iterable[str]) -> list[str]:
    """Returns the names in `label`. Messages keep the user's form, because a list makes a head multi-label."""
    return [label] if isinstance(label, str) else list(label)
