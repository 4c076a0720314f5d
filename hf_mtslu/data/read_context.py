"""Types and error-message helpers shared by `Source` and the format readers."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from ..remote_code.domain_schema import DomainSchema
from ..remote_code.errors import InputError

logger = logging.getLogger(__name__)

# A record's location for error messages, and either the unvalidated record or its parse error.
Record = tuple[str, object]

SPLITS = ("train", "validation", "test")
_SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "development"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def normalize_split_name(name: str) -> str | None:
    return _SPLIT_NAMES.get(name.lower())


@dataclass
class ReadContext:
    """The state of one pass over a split: the user's options, and what readers report besides conversations."""

    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    labels: bool = True
    declare: Callable[[DomainSchema], object] = lambda declarations: None
    unused: Counter[str] = field(default_factory=Counter)
    # Table layouts of nested messages, by their keys.
    layout_cache: dict[tuple[str, ...], Any] = field(default_factory=dict)
    # The first location and the entries of each export format whose conversations may span several files.
    pending_exports: dict[Any, tuple[str, list[Any]]] = field(default_factory=dict)
    # What validation has accepted so far.
    conversation_count: int = 0
    message_count: int = 0
    warning_keys: set[str] = field(default_factory=set)

    def warn_once(self, key: str, warning: str) -> None:
        if key not in self.warning_keys:
            self.warning_keys.add(key)
            logger.warning("%s", warning)


Reader = Callable[[ReadContext], Iterator[Record]]


@dataclass
class Origin:
    """A resolved DATA argument. `name` is never a local path, so it may appear in a model card."""

    name: str
    readers: dict[str, Reader] = field(repr=False)
    licence: str | None = None
    credit: str | None = None


@contextmanager
def wrap_parse_errors(name: object, format_name: str) -> Iterator[None]:
    """Converts any failure of a third-party parser to an `InputError` that names the file."""
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A Rust panic does not derive from Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{name} cannot be read as {format_name} ({str(error)[:200]}); save or download it again"
        ) from None


def make_mixed_splits_error(path: object, splits: Iterable[str], supported_file: str) -> InputError:
    return InputError(
        f"{path} holds the splits {', '.join(split for split in SPLITS if split in splits)}, which would be mixed; "
        f"give it directly as DATA, as {supported_file}, or save each split as a file of its own"
    )


def try_parse(location: str, parse: Callable[..., object], *arguments: Any) -> Record:
    """Returns the result of `parse`, or its `InputError`, so that reading can continue after an invalid record."""
    try:
        return location, parse(*arguments)
    except InputError as error:
        return location, error


def format_suggestion(name: str, known_names: Iterable[str]) -> str:
    """Returns "did you mean X? " for the closest of `known_names`, or an empty string."""
    spellings = {known_name.casefold(): known_name for known_name in known_names}
    matches = get_close_matches(name[:200].casefold(), spellings, n=1, cutoff=0.7)
    return f"did you mean {format_value(spellings[matches[0]])}? " if matches else ""


def format_value(value: object) -> str:
    """Formats a user-supplied value for an error message, truncated to 60 characters."""
    if isinstance(value, list | tuple | dict):
        return "an object" if isinstance(value, dict) else "a list"
    text = repr(value[:80] if isinstance(value, str | bytes) else value)
    return text if len(text) <= 60 else text[:59] + "…"
