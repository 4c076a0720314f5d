"""The labelled dialogues that the tracker trains on, whether converted from a corpus or generated."""

from dataclasses import dataclass, field
from typing import Literal

from ...remote_code.domain_schema import DomainSchema

type UserAct = Literal["inform", "confirm", "decline", "cancel", "correct", "ask", "hesitate", "digress", "close"]
type AssistantAct = Literal["inform", "request", "offer", "verify", "succeed", "fail"]
type Operation = Literal[
    "set",
    "unresolved",
    "dontcare",
    "clear",
    "accept",
    "copy",
    "increase",
    "decrease",
    "refine",
    "add",
    "remove",
    "select",
]


@dataclass(frozen=True, slots=True)
class SlotLabel:
    """One operation of a message on one slot. An assistant's message has only `set`, for each value that it mentions.

    Attributes:
        slot: The slot's name, or `slot.field` for a field of an `items` slot.
        operation:
            `set` gives a value. On a `multiple` slot, the `set` labels of one message replace the list.
            `unresolved` gives a bound, a range, alternatives or a vague phrase where one exact value is needed.
            `dontcare` accepts any value, and `clear` withdraws or rejects the current value.
            `accept` takes `value` from the assistant's offers, without necessarily naming it.
            `copy` takes `value` from another slot or an earlier task, without naming it.
            `increase` and `decrease` change the current value by the amount in `span`.
            `refine` disambiguates the slot's unresolved value with the words in `span`.
            `add` and `remove` edit a list, with one label for each element.
            `select` identifies the existing record of an `items` slot that the other labels of its `item_index` edit.
        span: The character offsets of the words that give the value, with the end excluded; None if it is implicit.
        value: The choice of a categorical slot, the integer of a count, or the value of `accept` and `copy` exactly as
            it was offered or labelled earlier. Otherwise optional.
        item_index: The record of this message that a field belongs to, or the alternative of an assistant's offer.
    """

    slot: str
    operation: Operation = "set"
    span: tuple[int, int] | None = None
    value: str | None = None
    item_index: int = 0


@dataclass(frozen=True, slots=True)
class LabelledMessage:
    """One message and its labels.

    Attributes:
        role: `user` or `assistant`.
        content: The text.
        act: The dialogue act; None if unknown.
        intents: The intents that a user's message requests, in order. Empty if it continues the task or requests none.
        slots: The operations on slots. A slot that is not listed is unchanged.
        requests: The slots that the speaker asks for or about.
        done: Whether the program ends the task with this message, which clears the state.
        ignored_slots: Slots whose label is unknown in this message, and which the loss skips.
    """

    role: Literal["user", "assistant"]
    content: str
    act: UserAct | AssistantAct | None = None
    intents: tuple[str, ...] = ()
    slots: tuple[SlotLabel, ...] = ()
    requests: tuple[str, ...] = ()
    done: bool = False
    ignored_slots: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LabelledDialogue:
    """A conversation and the schema that it is tracked against.

    Attributes:
        service: Names the schema, so that whole services can be held out.
        schema: The intents and slots.
        messages: The messages, in order.
        examples: Example requests for each intent, as a schema file's example lines would give them.
    """

    service: str
    schema: DomainSchema
    messages: tuple[LabelledMessage, ...]
    examples: dict[str, list[str]] = field(default_factory=dict)
