"""`mtslu convert`: converts any DATA to JSON Lines or a table, and prints a summary."""

import argparse
import logging
import sys
from collections import deque
from pathlib import Path

from ..remote_code.errors import InputError
from ..terminal import escape_control_characters
from .data_arguments import add_data_arguments, open_data_from_arguments, suggest_skip_invalid

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument(
        "--output",
        "-o",
        metavar="FILE",
        help="FILE.jsonl, a table to correct (.xlsx, .csv, .tsv), a directory, or - for standard output; "
        "several splits go to FILE.train.jsonl and so on (default: only the summary)",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the output even if it has labels that a person gave"
    )
    parser.add_argument("--skip-invalid", action="store_true", help="report each bad record and go on")


@suggest_skip_invalid()
def run(arguments: argparse.Namespace) -> None:
    from ..data.corrections import protect_corrections
    from ..data.summary import Summary, format_schema_summary
    from ..data.writing import check_not_input, get_output_paths, serialize_line, write_splits

    source = open_data_from_arguments(arguments, arguments.data)
    split_names = [source.choose_split(arguments.split)] if arguments.split else source.splits
    summary = Summary(split_names)
    skipped_count = 0

    def skip_record(error: InputError) -> None:
        nonlocal skipped_count
        skipped_count += 1
        logger.warning("skipped %s", error)

    on_invalid = skip_record if arguments.skip_invalid else None
    splits = {name: summary.count_split(name, source.read(name, on_invalid=on_invalid)) for name in split_names}
    written_paths: list[Path] = []
    if arguments.output == "-":
        if len(split_names) > 1:
            raise InputError(f"{source.name} has the splits {', '.join(split_names)}; choose one with --split")
        sys.stdout.buffer.writelines(map(serialize_line, splits[split_names[0]]))
        if not summary.splits[split_names[0]].conversation_count:
            raise InputError(f"{source.name} has no valid conversations to write")
    elif arguments.output:
        paths = get_output_paths(Path(arguments.output), split_names)
        check_not_input(arguments.data, list(paths.values()))
        if not arguments.overwrite:
            splits = {name: protect_corrections(paths[name], splits[name]) for name in split_names}
        written_paths = write_splits({paths[name]: splits[name] for name in split_names})
    else:
        for conversations in splits.values():
            deque(conversations, maxlen=0)

    lines = list(summary.format_lines(source.unused))
    lines += format_schema_summary(source.declarations, has_output=bool(arguments.output))
    lines += [f"Skipped as invalid: {skipped_count:,}"] * bool(skipped_count) + [
        f"Wrote {path}" for path in written_paths
    ]
    print(*map(escape_control_characters, lines), sep="\n", file=sys.stderr if arguments.output == "-" else sys.stdout)
