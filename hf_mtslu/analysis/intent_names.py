"""Interprets the conventional intent names of bot frameworks, such as `greet` and `nlu_fallback`."""

import re
from functools import lru_cache

from .lang_en import NON_REQUEST_INTENT, SIGNAL_INTENTS


@lru_cache(4096)
def find_intent_signals(intents: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the failure signals that the names of `intents` stand for."""
    names = " ".join(intents)
    return tuple(signal for signal, pattern in SIGNAL_INTENTS.items() if re.search(pattern, names, re.IGNORECASE))


@lru_cache(4096)
def has_request(labels: tuple[str, ...]) -> bool:
    """Returns whether one of `labels` is not small talk, a fallback or a handoff."""
    return not all(
        re.fullmatch(NON_REQUEST_INTENT, label, re.IGNORECASE) or find_intent_signals((label,)) for label in labels
    )
