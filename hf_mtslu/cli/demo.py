"""`mtslu demo`."""

import argparse

from ..remote_code.messages import Message
from .dialogue_policy import FormFillingPolicy
from .formatting import format_result, format_state

# The assistant's messages are generated from the missing slots.
_USER_MESSAGES = [
    "I need a bus to San Diego tomorrow",
    "Fresno",
    "Sorry, make it the day after tomorrow",
    "That works for me",
    "Find me a hotel there",
    "Never mind",
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The demo has no arguments."""


def _get_interpretation(result: Message) -> tuple[object, ...]:
    return result["intent"], result["values"], result.get("unresolved", []), result["out_of_scope"]


def run(arguments: argparse.Namespace) -> None:
    from ..runtime.loading import load

    nlu = load("assistant")
    chat, policy = nlu.conversation(), FormFillingPolicy(nlu.declarations)
    for text in _USER_MESSAGES:
        result, isolated_result = chat.add(text), nlu.conversation().add(text)
        annotations = [format_result(result), format_state(result)]
        if result["values"] and _get_interpretation(isolated_result) != _get_interpretation(result):
            annotations.insert(1, f"without context: {format_result(isolated_result)}")
        print(f"{'user':>9}: {text}", *(f"{'':11}{annotation}" for annotation in annotations if annotation), sep="\n")
        if reply := policy.reply(result):
            chat.add(reply, role="assistant")
            print(f"assistant: {reply['content']}")
    print("\nTry your own turns with `mtslu chat`.")
