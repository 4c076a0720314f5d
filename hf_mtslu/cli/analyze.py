"""`mtslu analyze`: what people want in chat logs, what changed, and where the bot fails."""

import argparse

from ..terminal import escape_control_characters
from .data_arguments import add_data_arguments, open_data_from_arguments
from .model_arguments import add_model_arguments, load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Intents and topics come from --model; with none named, from the log's own labels, else from the chat starter. "
        "With a discovered schema among DATA, its edits and topics apply to the logs."
    )
    add_data_arguments(parser, several=True)
    add_model_arguments(parser, default=None, workers=True)
    parser.add_argument("--skip-invalid", action="store_true", help="report each invalid record and continue")
    parser.add_argument(
        "--where",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="keep only such rows; also !=, <, <=, > and >=, as in 'timestamp>=2027-03'; may be repeated",
    )
    parser.add_argument("--by", metavar="KEY", help="compare the values of this key, or each day, week, month or file")
    parser.add_argument(
        "--period", choices=["day", "week", "month"], help="the timeline's step (default: chosen from the logs)"
    )
    parser.add_argument("--rating", metavar="KEY", help="correlate each metric with the number under this key")
    parser.add_argument(
        "--phrase",
        metavar="SIGNAL=TEXT",
        type=_parse_phrase,
        action="append",
        default=[],
        help="one more phrase for not_understood, asked_for_person, frustrated or closing; may be repeated",
    )
    parser.add_argument(
        "--min-length",
        metavar="N",
        type=int,
        default=1,
        help="the minimum exchanges in a sub-conversation (default: 1)",
    )
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print every figure as JSON")
    group.add_argument("--report", metavar="FILE.html", help="also write a page with charts and examples")
    group.add_argument("--csv", metavar="DIR", help="also write each table there, in full")
    group.add_argument("--no-mask", action="store_true", help="do not mask personal data")


def _parse_phrase(argument: str) -> tuple[str, str]:
    kind, equals, text = argument.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected SIGNAL=TEXT, as in 'not_understood=No entiendo', got {argument!r}")
    return kind.strip(), text


def run(arguments: argparse.Namespace) -> None:
    import json

    from ..analysis.analyze import analyze
    from ..analysis.tables import build_terminal_tables, format_headline
    from ..reports.tables import format_text_table

    phrases: dict[str, list[str]] = {}
    for kind, text in arguments.phrase:
        phrases.setdefault(kind, []).append(text)
    result = analyze(
        [open_data_from_arguments(arguments, data) for data in arguments.data],
        load_model(arguments) if arguments.model else None,
        split=arguments.split,
        where=arguments.where,
        by=arguments.by,
        period=arguments.period,
        rating=arguments.rating,
        min_length=arguments.min_length,
        phrases=phrases,
        mask=not arguments.no_mask,
        skip_invalid=arguments.skip_invalid,
        report=arguments.report,
        csv=arguments.csv,
        workers=arguments.workers,
    )
    if arguments.json:
        print(json.dumps(result, indent=2, default=str))
        return
    sections = [
        format_text_table(table, escape_control_characters)
        for table in build_terminal_tables(result)
        if table.rows or table.note
    ]
    print(escape_control_characters(format_headline(result)), *sections, sep="\n\n")
