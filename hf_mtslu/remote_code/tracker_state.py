"""The tracker's memory of one conversation. It is symbolic, immutable and bounded in size."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

DONTCARE = "dontcare"
IMPLICIT_TASK = ""  # holds the slots of a schema that has no intents, and restarts when it ends
MAX_OFFER_COUNT = 128  # values, over all alternatives
LIKELY_OFFER_SCORE = 0.5
MAX_EARLIER_VALUE_COUNT = 16
MAX_PROMPT_LENGTH = 400  # characters


class SlotValue(NamedTuple):
    """A value and its provenance.

    Attributes:
        value: A string, a list of strings, or a list of records.
        text: The words that gave the value.
        score: The probability that the value is correct.
        source: The index of the message that gave it.
        currency: The ISO 4217 code of an amount, where one was named.
    """

    value: Any
    text: str = ""
    score: float = 1.0
    source: int = 0
    currency: str | None = None


class Mention(NamedTuple):
    """A value that a later message can refer to: an offer, or a value of an earlier task."""

    slot: str
    value: SlotValue
    alternative_index: int = 0
    alternative_count: int = 1

    @property
    def ordinals(self) -> tuple[int, int]:
        """Its alternative's position from the first, which is 1, and from the last, which is -1."""
        return self.alternative_index + 1, self.alternative_index - self.alternative_count


@dataclass(frozen=True)
class DialogueState:
    """Everything that the next message is interpreted against.

    Attributes:
        task: The intent whose slots are being collected.
        values: The task's settled values.
        unresolved: The task's values that are ambiguous or below the confidence threshold.
        is_finished: Whether the task was carried out, so that a repeated request starts a new one.
        paused_task: An unfinished task that another has interrupted.
        paused_values: The settled values of `paused_task`.
        kept_values: In a state that accumulates over tasks, the values of each task but the current one; else None.
        earlier_values: The values of ended tasks, oldest first.
        offers: For each slot, the values of the last assistant message that mentioned it.
        prompt: The end of what the assistant has said since the last user message.
        asks: The slots that the program has asked for since the last user message; None if it did not say.
        is_verifying: Whether the assistant has just read the values back.
        message_count: The number of messages so far, of any role.
    """

    task: str | None = None
    values: Mapping[str, SlotValue] = field(default_factory=dict)
    unresolved: Mapping[str, SlotValue] = field(default_factory=dict)
    is_finished: bool = False
    paused_task: str | None = None
    paused_values: Mapping[str, SlotValue] = field(default_factory=dict)
    earlier_values: tuple[Mention, ...] = ()
    offers: tuple[Mention, ...] = ()
    prompt: str = ""
    asks: tuple[str, ...] | None = None
    is_verifying: bool = False
    message_count: int = 0
    kept_values: Mapping[str, Mapping[str, SlotValue]] | None = None

    @property
    def reported_values(self) -> Mapping[str, SlotValue]:
        """The task's values, after those that have accumulated from other tasks."""
        kept = {slot: value for values in (self.kept_values or {}).values() for slot, value in values.items()}
        return {**kept, **self.values} if kept else self.values

    def end_task(self) -> "DialogueState":
        """Clears the task. Its values remain available to references such as "the same day"."""
        kept = [mention for mention in self.earlier_values if mention.slot not in self.values]
        ended = [Mention(slot, value) for slot, value in self.values.items() if isinstance(value.value, str)]
        earlier_values = tuple([*kept, *ended][-MAX_EARLIER_VALUE_COUNT:])
        task = IMPLICIT_TASK if self.task == IMPLICIT_TASK else None
        return replace(self, task=task, values={}, unresolved={}, is_finished=False, earlier_values=earlier_values)

    def start_task(self, task: str) -> "DialogueState":
        """Makes `task` current, resuming it if it is paused. An unfinished current task is paused."""
        if task == self.task and not self.is_finished:
            return self
        if self.kept_values is not None:
            kept = {**self.kept_values, **({self.task: self.values} if self.task is not None else {})}
            return replace(self.end_task(), task=task, values=kept.pop(task, {}), kept_values=kept)
        resumed = self.paused_values if task == self.paused_task else {}
        if self.task is None:  # the program may have set values ahead of the request
            resumed = {**self.values, **resumed}
        is_pausing = self.task is not None and not self.is_finished
        paused_task, paused_values = (self.task, self.values) if is_pausing else (None, {})
        return replace(self.end_task(), task=task, values=resumed, paused_task=paused_task, paused_values=paused_values)

    def update_values(
        self, changes: Mapping[str, SlotValue | None], unresolved: Mapping[str, SlotValue] | None = None
    ) -> "DialogueState":
        """Applies `changes`, in which None clears a slot. An `unresolved` value clears its slot too."""
        merged = {**self.values, **changes, **dict.fromkeys(unresolved or ())}
        pending = {slot: value for slot, value in self.unresolved.items() if slot not in changes}
        return replace(
            self,
            values={slot: value for slot, value in merged.items() if value is not None},
            unresolved={**pending, **(unresolved or {})},
        )

    def drop_offers(self, slots: Collection[str]) -> "DialogueState":
        return replace(self, offers=tuple(offer for offer in self.offers if offer.slot not in slots))

    def add_offers(self, offers: Iterable[Mention]) -> "DialogueState":
        """Replaces the earlier offers of the same slots, unless they are likely and the new one is not."""
        likely = {offer.slot for offer in self.offers if offer.value.score >= LIKELY_OFFER_SCORE}
        added = [offer for offer in offers if offer.value.score >= LIKELY_OFFER_SCORE or offer.slot not in likely]
        slots = {offer.slot for offer in added}
        kept = [offer for offer in self.offers if offer.slot not in slots]
        return replace(self, offers=(*kept, *added)[-MAX_OFFER_COUNT:])

    def append_prompt(self, text: str) -> "DialogueState":
        return replace(self, prompt=f"{self.prompt} {text[-MAX_PROMPT_LENGTH:]}"[-MAX_PROMPT_LENGTH:].strip())

    def clear_prompt(self) -> "DialogueState":
        return replace(self, prompt="", asks=None, is_verifying=False)

    def count_message(self) -> "DialogueState":
        return replace(self, message_count=self.message_count + 1)
