"""`mtslu export`."""

import argparse
import logging
from pathlib import Path

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIR", type=Path, help="a checkpoint that Trainer or save_pretrained wrote"
    )
    parser.add_argument("--push-to-hub", metavar="REPO", help="upload the checkpoint to this repository")
    parser.add_argument("--public", action="store_true", help="make a new repository public; it is private otherwise")


def run(arguments: argparse.Namespace) -> None:
    from ..runtime.checkpoint import read_config

    directory = arguments.directory.expanduser()
    read_config(
        directory
    )  # an invalid directory is reported before torch loads, and before a repository is created for it

    from ..checkpoint.card import add_missing_card
    from ..checkpoint.onnx_graph import export
    from ..checkpoint.push import check_access, push
    from ..checkpoint.torch_loading import without_progress_bars

    if arguments.push_to_hub:
        check_access(arguments.push_to_hub, arguments.public)
    with without_progress_bars():
        export(directory)
    add_missing_card(directory)
    logger.info("The ONNX graph is in %s.", directory)
    if arguments.push_to_hub:
        push(directory, arguments.push_to_hub, arguments.public)
