"""`mtslu label`: selects conversations to label, labels them automatically, or finds label errors."""

import argparse
import json
import logging
from contextlib import suppress

from .data_arguments import add_data_arguments, open_data_from_arguments, suggest_skip_invalid
from .model_arguments import add_model_arguments

logger = logging.getLogger(__name__)

_FORWARDED_OPTIONS = "output pick schema llm llm_model parallel dry_run overwrite split workers seed".split()  # noqa: SIM905
_LABELLER_NAMES = {"person": "a person", "model": "the model", "llm": "a language model"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Given DATA that has all its labels, it puts first the ones that are most likely to be wrong."
    add_data_arguments(parser, several=True)
    add_model_arguments(parser, default=None, workers=True)
    add = parser.add_argument
    add("--output", "-o", required=True, metavar="FILE", help="FILE.jsonl, or a table to correct (.xlsx, .csv, .tsv)")
    add("--pick", type=int, metavar="N", help="only the N most informative conversations")
    add("--schema", metavar="FILE", help="the intents, slots and topics to assign (default: the model's)")
    add("--seed", type=int, default=0, help="the seed for sampling large logs (default: 0)")
    add("--overwrite", action="store_true", help="replace the output even if it has labels that a person gave")
    add("--skip-invalid", action="store_true", help="report each invalid record and continue")
    add = parser.add_argument_group("a language model", "Its key is read from MTSLU_LLM_KEY.").add_argument
    add("--llm", metavar="URL", help="an OpenAI-compatible server, or hf or hf:PROVIDER for Hugging Face's providers")
    add("--llm-model", metavar="NAME", help="the model's name on that server")
    add(
        "--llm-option",
        metavar="NAME=VALUE",
        type=_parse_llm_option,
        action="append",
        default=[],
        help="an additional field of each request, as in reasoning_effort=low; may be repeated",
    )
    add("--parallel", type=int, default=8, metavar="N", help="the number of concurrent requests (default: 8)")
    add("--dry-run", action="store_true", help="print how much would be sent where, and send nothing")


def _parse_llm_option(argument: str) -> tuple[str, object]:
    name, _, value = argument.partition("=")
    if not (name and value):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, as in max_tokens=2000, got {argument!r}")
    with suppress(ValueError):
        return name, json.loads(value)
    return name, value


@suggest_skip_invalid()
def run(arguments: argparse.Namespace) -> None:
    from ..data.writing import check_output
    from ..labeling.label import label
    from ..runtime.loading import load

    check_output(arguments.output, arguments.data)
    summary = label(
        *(open_data_from_arguments(arguments, data) for data in arguments.data),
        model=load(arguments.model, revision=arguments.revision) if arguments.model else None,
        llm_options=dict(arguments.llm_option),
        on_invalid=(lambda error: logger.warning("skipped %s", error)) if arguments.skip_invalid else None,
        **{name: getattr(arguments, name) for name in _FORWARDED_OPTIONS},
    )
    if arguments.dry_run:
        return
    for reason, count in summary.get("dropped", {}).items():
        logger.info("Dropped: %s %s.", f"{count:,}", reason)
    counts = (
        ", ".join(f"{count:,} by {_LABELLER_NAMES[labeller]}" for labeller, count in summary["labelled_by"].items())
        or "none"
    )
    logger.info(
        f"Wrote {summary['conversations']:,} conversations to {summary['output']}. Messages labelled: {counts}."
    )
    if "doubted" in summary:
        logger.info(f"{summary['doubted']:,} messages have a suggestion for another label.")
    elif "model" in summary["labelled_by"]:
        logger.info("Correct the wrong labels, and set labelled_by to person where a label is correct.")
