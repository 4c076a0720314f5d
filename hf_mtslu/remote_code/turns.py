"""A message inside a tagger's step."""

from typing import NamedTuple

from .messages import Message
from .state import Context
from .text_encoding import EncodedMessage


class Turn(NamedTuple):
    """An encoded message of a user or an assistant."""

    result: Message  # filled in place
    role: str
    encoded: EncodedMessage
    context: Context  # of the earlier messages


def round_probability(probability: float) -> float:
    """Rounds to four decimals, faster than `round`."""
    return int(probability * 1e4 + 0.5) / 1e4
