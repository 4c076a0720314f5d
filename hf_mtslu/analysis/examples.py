"""Collects the messages and conversations that a report quotes, in bounded memory.

Texts are masked when they are read out, since the masker must first observe the whole log.
"""

import random
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from ..data.conversations import normalize_for_comparison
from ..reports.masking import CONTEXT_LENGTH, Masker
from ..reports.page import MAX_SHOWN_CHARACTERS, select_window
from .sketches import FrequentItems
from .turns import ParsedConversation, Turn

WORST_CONVERSATION_COUNT = 20
MAX_QUOTE_LENGTH = 200
_RANDOM_CONVERSATION_COUNT = 20
_MAX_COUNTED_MESSAGES, _MAX_MERGED_MESSAGES = 400, 60
_CANDIDATES_PER_EXAMPLE = 2


class FrequentMessages:
    def __init__(self) -> None:
        self._texts = FrequentItems(_MAX_COUNTED_MESSAGES)

    def add_text(self, text: str) -> None:
        if text:
            self._texts.add_item(text[: MAX_QUOTE_LENGTH + CONTEXT_LENGTH])

    def get_examples(self, count: int, masker: Masker) -> list[dict[str, Any]]:
        """Returns the `count` most frequent texts. Case, punctuation and masked details do not distinguish texts."""
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        # Masking is slow, so a less frequent text is masked only if it starts like an example with a placeholder.
        template_prefixes: set[str] = set()
        for text, text_count in self._texts.counts.most_common(_MAX_MERGED_MESSAGES):
            is_candidate = len(counts) < _CANDIDATES_PER_EXAMPLE * count
            if is_candidate or normalize_for_comparison(text).startswith(tuple(template_prefixes)):
                masked = " ".join(masker.mask_text(text, MAX_QUOTE_LENGTH).split())
                if masked:
                    counts[spellings.setdefault(normalize_for_comparison(masked) or masked, masked)] += text_count
                if is_candidate and "[" in masked:
                    template_prefixes.add(normalize_for_comparison(masked.partition("[")[0]))
        return [{"text": text, "count": text_count} for text, text_count in counts.most_common(count)]


@dataclass
class Excerpt:
    """The `turns` of a conversation that are shown, with their indices in `turn_range`."""

    priority: float
    summary: dict[str, Any]
    turn_range: range
    turns: list[Turn]
    copy_count: int = 1


class _TopExcerpts:
    """Keeps the `capacity` excerpts with the highest priority, by the hash of their texts."""

    def __init__(self, capacity: int) -> None:
        self.excerpts: dict[int, Excerpt] = {}
        self._capacity, self._min_priority = capacity, 0.0

    def offer_conversation(self, priority: float, summary: dict[str, Any], turns: list[Turn]) -> None:
        if not (turns and priority and priority >= self._min_priority):
            return
        key = hash(tuple([turn.text for turn in turns]))
        if key in self.excerpts:
            self.excerpts[key].copy_count += 1
        elif priority > self._min_priority:
            turn_range = select_window(len(turns), next((index for index, turn in enumerate(turns) if turn.signals), 0))
            shown = [
                replace(turns[index], text=turns[index].text[: MAX_SHOWN_CHARACTERS + CONTEXT_LENGTH])
                for index in turn_range
            ]
            self.excerpts[key] = Excerpt(priority, summary, turn_range, shown)
            if len(self.excerpts) > self._capacity:
                del self.excerpts[min(reversed(self.excerpts), key=lambda key: self.excerpts[key].priority)]
            if len(self.excerpts) == self._capacity:
                self._min_priority = min(excerpt.priority for excerpt in self.excerpts.values())


class ExcerptCollector:
    """Collects the worst conversations and a random sample."""

    def __init__(self, masker: Masker) -> None:
        self._masker = masker
        self._worst, self._random = _TopExcerpts(WORST_CONVERSATION_COUNT), _TopExcerpts(_RANDOM_CONVERSATION_COUNT)
        self._rng = random.Random(0)

    def add_conversation(self, summary: dict[str, Any], parsed: ParsedConversation) -> None:
        self._worst.offer_conversation(summary["trouble"], summary, parsed.turns)
        self._random.offer_conversation(self._rng.random(), summary, parsed.turns)

    def get_worst(self) -> list[Excerpt]:
        return sorted(map(self._mask_excerpt, self._worst.excerpts.values()), key=lambda excerpt: -excerpt.priority)

    def get_random(self) -> list[Excerpt]:
        """`copy_count` is 1, since most copies were not drawn."""
        return [
            replace(self._mask_excerpt(excerpt), copy_count=1)
            for key, excerpt in self._random.excerpts.items()
            if key not in self._worst.excerpts
        ]

    def _mask_excerpt(self, excerpt: Excerpt) -> Excerpt:
        turns = [replace(turn, text=self._masker.mask_text(turn.text, MAX_SHOWN_CHARACTERS)) for turn in excerpt.turns]
        return replace(excerpt, turns=turns)
