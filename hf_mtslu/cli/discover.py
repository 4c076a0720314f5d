"""`mtslu discover`: finds what people want in logs that have no labels."""

import argparse
from collections.abc import Callable

from .data_arguments import add_data_arguments, open_data_from_arguments
from .model_arguments import add_model_arguments, load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With --model, only the requests that the model does not know are grouped."
    add_data_arguments(parser, several=True)
    add_model_arguments(parser, default=None, workers=True)
    add = parser.add_argument
    add("--output", "-o", required=True, metavar="DIR", help="where to write schema.yml, labelled.jsonl, report.html")
    add("--groups", type=int, metavar="N", help="the number of groups (default: chosen from the logs)")
    add("--encoder", metavar="E", help="a sentence encoder's directory or Hub repository (default: by language)")
    add("--no-mask", action="store_true", help="do not mask personal data")
    add("--overwrite", action="store_true", help="replace files in DIR even if they have been edited")
    add("--skip-invalid", action="store_true", help="warn of each invalid record, and continue")
    add("--json", action="store_true", help="print the groups as JSON")
    add = parser.add_argument_group("naming by a language model", "Its key is read from MTSLU_LLM_KEY.").add_argument
    add("--llm", metavar="URL", help="an OpenAI-compatible server, or hf or hf:PROVIDER; it gets masked examples")
    add("--llm-model", metavar="NAME", help="the model's name on that server")


def _create_completer(arguments: argparse.Namespace) -> Callable[..., str] | None:
    from ..remote_code.errors import InputError

    if not (arguments.llm or arguments.llm_model):
        return None
    if not (arguments.llm and arguments.llm_model):
        raise InputError("--llm and --llm-model must be given together")
    from ..labeling.llm.endpoint import Endpoint

    endpoint = Endpoint(arguments.llm, arguments.llm_model, {})
    return lambda messages, schema, max_tokens: endpoint.create_completion(messages, schema, max_tokens).text


def run(arguments: argparse.Namespace) -> None:
    import json
    import logging
    from pathlib import Path

    from ..analysis.discovery.discover import discover
    from ..analysis.discovery.output import LABELLED_FILE, SCHEMA_FILE
    from ..analysis.discovery.report import build_group_table
    from ..reports.tables import format_text_table
    from ..terminal import escape_control_characters

    logger = logging.getLogger(__name__)
    result = discover(
        *(open_data_from_arguments(arguments, data) for data in arguments.data),
        output=arguments.output,
        groups=arguments.groups,
        model=load_model(arguments) if arguments.model else None,
        encoder=arguments.encoder,
        split=arguments.split,
        mask=not arguments.no_mask,
        overwrite=arguments.overwrite,
        skip_invalid=arguments.skip_invalid,
        workers=arguments.workers,
        llm=_create_completer(arguments),
    )
    logger.info("Wrote %s and %s.", Path(arguments.output, SCHEMA_FILE), Path(arguments.output, LABELLED_FILE))
    if arguments.json:
        print(json.dumps(result, indent=2))
        return
    known = "" if result["known"] is None else f" The model knows {result['known']:,} of those."
    print(f"{result['wants']:,} of {result['messages']:,} users' messages state a request.{known}\n")
    print(
        format_text_table(build_group_table(result, 25), escape_control_characters)
        if result["groups"]
        else "No group was found."
    )
