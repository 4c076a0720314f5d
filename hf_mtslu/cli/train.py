"""`mtslu train`."""

import argparse
from dataclasses import fields

from ..remote_code.errors import InputError
from ..training.options import Options, build_options
from .data_arguments import add_data_arguments, open_data_from_arguments, suggest_skip_invalid


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, several=True, split=False)
    parser.add_argument("--output", required=True, metavar="DIR", help="the checkpoint's directory")
    for option in fields(Options):
        flag = "--slot-type" if option.name == "slot_types" else "--" + option.name.replace("_", "-")
        parser.add_argument(flag, dest=option.name, default=option.default, **option.metadata["parsing"])


def run(arguments: argparse.Namespace) -> None:
    option_values = {option.name: getattr(arguments, option.name) for option in fields(Options)}
    if arguments.slot_types:
        if not all("=" in pair for pair in arguments.slot_types):
            raise InputError("--slot-type takes SLOT=TYPE, as in --slot-type when=date")
        option_values["slot_types"] = dict(pair.rsplit("=", 1) for pair in arguments.slot_types)
    # Invalid options are reported before torch is imported, which takes seconds.
    build_options(option_values)
    sources = [open_data_from_arguments(arguments, data) for data in arguments.data]

    from ..training.run import train

    with suggest_skip_invalid():
        train(*sources, output=arguments.output, **option_values)
