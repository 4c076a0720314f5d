"""The `mtslu` command: dispatches to a subcommand, and reports a user error as one message."""

import argparse
import io
import os
import sys
from importlib import import_module

from .. import __version__

COMMANDS = {
    "demo": "play a conversation through the starter model, and show what context changed",
    "chat": "type turns and see them understood",
    "train": "train a model and write a complete checkpoint",
    "export": "add the ONNX graph to a checkpoint that lacks one",
    "predict": "write conversations with results, as JSON Lines",
    "evaluate": "score a model, or another system's predictions",
    "analyze": "what people want in chat logs, what changed, and where the bot fails",
    "discover": "find what people want in raw logs, and write a schema to train on",
    "label": "select logs to label, label them with a language model, or find label errors",
    "convert": "turn any supported input into JSON Lines or a table",
    "serve": "serve a model over HTTP",
}


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="mtslu", description="Understand each turn of a conversation in its context.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            module = import_module(f"{__package__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv or ["--help"])


def main(argv: list[str] | None = None) -> int:
    """Runs a command, and returns its exit status. `argv` defaults to the process's arguments."""
    try:
        _configure_output_encoding()
        return _run_command(parse_arguments(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        if argv is None:
            import signal

            # Another Ctrl-C while Python exits would print a traceback.
            signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        return 130
    except BrokenPipeError:
        return 141
    finally:
        _discard_unwritable_output()


def _run_command(arguments: argparse.Namespace) -> int:
    from ..extras import LibraryError, explain_import_errors
    from ..remote_code.errors import InputError
    from ..terminal import escape_lines, log_to_stderr

    try:
        with log_to_stderr(), explain_import_errors():
            arguments.run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        raise
    except (InputError, LibraryError, OSError) as error:
        print("mtslu: error:", escape_lines(str(error)), file=sys.stderr)
        return 1
    except Exception as error:
        # The Hub client's network errors are not OSErrors. Importing their library here would slow every command.
        if not ((httpx := sys.modules.get("httpx2")) and isinstance(error, httpx.HTTPError)):
            raise
        fix = "the proxy's credentials in HTTPS_PROXY" if isinstance(error, httpx.ProxyError) else "the connection"
        print(escape_lines(f"mtslu: error: a network request failed ({error}); check {fix}"), file=sys.stderr)
        return 1
    return 0


def _configure_output_encoding() -> None:
    """Sets files and pipes to UTF-8. A terminal keeps its encoding, and other characters are escaped."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _discard_unwritable_output() -> None:
    """Prevents a second error for a closed pipe or a full disk when Python flushes standard output at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
