"""`mtslu evaluate`: scores a model, or another system's predictions."""

import argparse

from ..terminal import escape_control_characters
from .data_arguments import add_data_arguments, open_data_from_arguments
from .model_arguments import add_model_arguments, load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add_model_arguments(parser, default=None, workers=True)
    parser.add_argument("--predictions", metavar="FILE", help="score this file of results in place of a model")
    parser.add_argument("--include-seen", action="store_true", help="also score what the model was trained on")
    parser.add_argument("--json", action="store_true", help="print every metric as JSON")
    parser.add_argument("--report", metavar="FILE.html", help="also write a page with the errors in their context")
    parser.add_argument("--no-mask", action="store_true", help="do not mask personal data")


def run(arguments: argparse.Namespace) -> None:
    import json

    from ..evaluation.evaluate import evaluate
    from ..evaluation.score_tables import (
        build_error_table,
        build_out_of_scope_tables,
        build_score_table,
        describe_limitations,
        describe_training_overlap,
    )
    from ..remote_code.errors import InputError
    from ..reports.tables import format_text_table

    if arguments.predictions and arguments.model:
        raise InputError("give --model or --predictions, not both")
    if arguments.predictions == arguments.data == "-":
        raise InputError("standard input can hold the data or the predictions, not both; name a file for one")
    source = open_data_from_arguments(arguments, arguments.data)
    arguments.model = arguments.model or "assistant"
    scores = evaluate(
        None if arguments.predictions else load_model(arguments),
        source,
        predictions=arguments.predictions or None,
        split=arguments.split,
        report=arguments.report,
        workers=arguments.workers,
        include_seen=arguments.include_seen,
        mask=not arguments.no_mask,
    )
    if arguments.json:
        print(json.dumps(scores, indent=2, default=str))
        return
    summary_table = build_score_table(scores)._replace(
        title=f"{scores['data']}: {scores['conversations']:,} conversations"
    )
    sections = [
        format_text_table(table, escape_control_characters)
        for table in (summary_table, *build_out_of_scope_tables(scores), build_error_table(scores, 3))
        if table.rows
    ]
    if errors := [f"{label} {metrics['ece']:.3f}" for label, metrics in scores["calibration"].items()]:
        sections.append(f"Expected calibration error: {', '.join(errors)}")
    print(
        *describe_training_overlap(scores),
        *sections,
        *map(escape_control_characters, describe_limitations(scores)),
        sep="\n\n",
    )
