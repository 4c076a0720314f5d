"""`mtslu predict`."""

import argparse
import logging
import sys
from contextlib import closing

from .data_arguments import add_data_arguments, open_data_from_arguments
from .model_arguments import add_model_arguments, load_model

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add_model_arguments(parser, workers=True)
    parser.add_argument("--explain", action="store_true", help="add the earlier messages that each result attended to")
    parser.add_argument("--top-k", type=int, metavar="N", help="add each head's N most probable labels")
    parser.add_argument("--skip-invalid", action="store_true", help="report each invalid record and continue")


def run(arguments: argparse.Namespace) -> None:
    from ..data.writing import serialize_lines
    from ..remote_code.errors import InputError
    from ..runtime.parallel import predict_chunks
    from .output_check import check_output_is_not_input

    check_output_is_not_input(arguments.data)
    source = open_data_from_arguments(arguments, arguments.data)
    nlu = load_model(arguments)
    on_invalid = (lambda error: logger.warning("skipped %s", error)) if arguments.skip_invalid else None
    conversations = source.read(source.choose_split(arguments.split), labels=False, on_invalid=on_invalid)
    options = {"explain": arguments.explain, "top_k": arguments.top_k, "on_invalid": on_invalid}
    with closing(predict_chunks(nlu, conversations, serialize_lines, workers=arguments.workers, **options)) as chunks:
        byte_count = sum(map(sys.stdout.buffer.write, chunks))
    if not byte_count:
        raise InputError(f"{source.name} has no valid conversation, so nothing was written")
