"""`mtslu serve`."""

import argparse

from ..serving.defaults import FALLBACK_TIMEOUT_SECONDS, MIN_CONFIDENCE
from .model_arguments import add_model_arguments, load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 picks a free one (default: 8000)")
    group = parser.add_argument_group(
        "POST /v1/chat/completions", "The fallback's key is read from MTSLU_FALLBACK_KEY."
    )
    group.add_argument(
        "--fallback-url",
        metavar="URL",
        help="an OpenAI-compatible server for the requests that are not answered locally",
    )
    group.add_argument(
        "--fallback-timeout",
        type=float,
        default=FALLBACK_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="how long to wait for its response, or for each chunk of a stream (default: %(default)g)",
    )
    group.add_argument(
        "--min-confidence",
        type=float,
        default=MIN_CONFIDENCE,
        metavar="P",
        help="the lowest turn_score that is answered locally (default: %(default)g)",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..serving.app import create_app
    from ..serving.server import serve

    options = {name: getattr(arguments, name) for name in ("fallback_url", "fallback_timeout", "min_confidence")}
    serve(create_app(load_model(arguments), **options), arguments.host, arguments.port)
