"""The arguments that name a model."""

import argparse

TYPE_CHECKING = False  # importing typing would slow `--help`
if TYPE_CHECKING:
    from ..remote_code.predictor import Predictor


def add_model_arguments(
    parser: argparse.ArgumentParser, *, default: str | None = "assistant", workers: bool = False
) -> None:
    """Adds `--model`, with this `default`, `--revision` and `--scope-threshold`; with `workers`, also `--workers`."""
    default_note = f" (default: {default})" if default else ""
    parser.add_argument(
        "--model",
        default=default,
        metavar="M",
        help=f"a checkpoint directory, a Hub repository, a starter or a schema{default_note}",
    )
    parser.add_argument("--revision", help="a branch, tag or commit of the Hub repository")
    parser.add_argument(
        "--scope-threshold", type=float, metavar="P", help="flag a message whose out-of-scope score is above this"
    )
    if workers:
        parser.add_argument(
            "--workers", type=int, metavar="N", help="processes for a large input (default: every core)"
        )


def load_model(arguments: argparse.Namespace) -> Predictor:
    from ..runtime.loading import load

    return load(arguments.model, revision=arguments.revision, scope_threshold=arguments.scope_threshold)
