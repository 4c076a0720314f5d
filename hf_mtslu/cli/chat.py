"""`mtslu chat`."""

import argparse
import io
import sys

from ..remote_code.errors import InputError
from ..remote_code.messages import ROLE_NAMES, STATE, Message
from ..terminal import escape_control_characters
from .dialogue_policy import FormFillingPolicy
from .formatting import format_result, format_state, format_tool_call
from .model_arguments import add_model_arguments, load_model

_HELP = 'Type what the user says, or "assistant: ..." for the other side. /new starts again; /quit or Ctrl-D ends.'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("--explain", action="store_true", help="show the earlier messages that each result attended to")
    parser.add_argument("--silent", action="store_true", help="do not generate the assistant's replies")


def run(arguments: argparse.Namespace) -> None:
    nlu = load_model(arguments)
    chat, texts, policy = nlu.conversation(), list[str](), FormFillingPolicy(nlu.declarations)
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    print(_HELP, file=sys.stderr)
    while True:
        try:
            line = input("> " if sys.stdin.isatty() else "").strip()
        except EOFError:
            return
        except UnicodeDecodeError as error:
            if not sys.stdin.isatty():
                raise InputError("the input is not UTF-8 text; save it as UTF-8") from None
            print(f"That line is not {error.encoding} text; type it again.", file=sys.stderr)
            continue
        if line == "/quit":
            return
        if line == "/new":
            chat, texts, policy = nlu.conversation(), [], FormFillingPolicy(nlu.declarations)
        elif line:
            name, colon, remainder = line.partition(":")
            role, text = (name, remainder.strip()) if colon and name.lower() in ROLE_NAMES else ("user", line)
            try:
                result = chat.add(text, role=role, explain=arguments.explain)
            except InputError as error:
                print(escape_control_characters(f"That message was not added: {error}"), file=sys.stderr)
                continue
            texts.append(text)
            _print_result(result, texts)
            if ROLE_NAMES[role.lower()] == "user" and not arguments.silent and (reply := policy.reply(result)):
                chat.add(reply, role="assistant")
                texts.append(reply["content"])
                print(f"assistant: {escape_control_characters(reply['content'])}")


def _print_result(result: Message, texts: list[str]) -> None:
    print(f"  {format_result(result) or 'remembered'}")
    if result.get(STATE) or result.get("missing"):
        print(f"  {format_state(result)}")
    for call in result.get("tool_calls", ()):
        print(f"  call {format_tool_call(call)}")
    for slot, source in result.get("state_sources", {}).items():
        print(escape_control_characters(f"  {slot} from: {texts[source][:80]}"))
    for entry in sorted(result.get("attention", ()), key=lambda entry: -entry["weight"])[:3]:
        print(f"  {entry['weight']:4.0%} on: {escape_control_characters(texts[entry['message']][:80])}")
