"""The arguments of every command that takes DATA."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.source import Source

_DATA_HELP = "a file, a schema, a directory of splits, a corpus name, a Hub dataset, or - for standard input"


def add_data_arguments(parser: argparse.ArgumentParser, *, several: bool = False, split: bool = True) -> None:
    """Adds DATA as `arguments.data` (a list if `several`), and the options for reading it."""
    parser.add_argument("data", metavar="DATA", nargs="+" if several else None, help=_DATA_HELP)
    group = parser.add_argument_group("reading DATA")
    if split:
        group.add_argument("--split", help="train, validation or test")
    group.add_argument("--encoding", help="the text encoding, such as cp1252 (default: detected)")
    for option, help_text in [
        ("--column", "what a column or a nested key holds, as in Said=content or author.type=role; may be repeated"),
        ("--role", "who a speaker is, as in Patient=user, or '*=user' for all others; may be repeated"),
    ]:
        group.add_argument(
            option, metavar="THEIRS=OURS", type=_parse_mapping, action="append", default=[], help=help_text
        )


def _parse_mapping(argument: str) -> tuple[str, str]:
    source_name, _, target_name = argument.rpartition("=")
    if not (source_name and target_name):
        raise argparse.ArgumentTypeError(f"expected THEIRS=OURS, as in Said=content or Patient=user, got {argument!r}")
    return source_name, target_name.strip()


def open_data_from_arguments(arguments: argparse.Namespace, data: str) -> Source:
    from ..data.source import open_data

    return open_data(data, encoding=arguments.encoding, columns=dict(arguments.column), roles=dict(arguments.role))


@contextmanager
def suggest_skip_invalid() -> Iterator[None]:
    """Extends a `RecordError` with the command that lists all invalid records in one run."""
    from ..data.source import RecordError

    try:
        yield
    except RecordError as error:
        raise RecordError(f"{error}. `mtslu convert DATA --skip-invalid` lists all the bad records") from None
