"""The request and response types. They generate the OpenAPI document, and validate a request's options.

Messages are only described here. The predictor validates them, with the same errors as everywhere else.
"""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import ConfigDict, Field, SkipValidation, with_config

from ..remote_code.messages import MAX_CHARACTERS, MAX_MESSAGES, ROLE_NAMES

_ALLOW_EXTRA_KEYS = ConfigDict(extra="allow", strict=True)

Role = Annotated[str, Field(json_schema_extra={"enum": [*ROLE_NAMES]})]
Score = Annotated[float, Field(ge=0, le=1)]
SlotValue = str | list[str] | list[dict[str, str | list[str]]]
Label = Annotated[str | list[str], Field(description="A list where the head is multi-label.")]


@with_config(_ALLOW_EXTRA_KEYS)
class ContentPart(TypedDict):
    """Parts without text, such as images, are skipped."""

    text: NotRequired[str | None]


class _SystemActionKeys(TypedDict, total=False):
    asks: Annotated[SkipValidation[str | list[str] | None], Field(description="The slots that this message asks for.")]
    offers: Annotated[
        SkipValidation[dict[str, Any] | list[dict[str, Any]] | None],
        Field(description="The values that it offers, or several such offers to choose from."),
    ]
    sets: Annotated[
        SkipValidation[dict[str, str | float | bool | list[str | float | bool] | None] | None],
        Field(description="Values that your program knows. Null drops one that it refuses."),
    ]
    done: Annotated[SkipValidation[bool | None], Field(description="True ends the task.")]


@with_config(_ALLOW_EXTRA_KEYS)
class TurnMessage(_SystemActionKeys):
    """Other keys pass through to the result; labels do not."""

    role: NotRequired[Role]
    content: NotRequired[
        Annotated[
            str | list[ContentPart | str] | None,
            Field(description=f"At most {MAX_CHARACTERS:,} characters. Only a tool call may leave it out."),
        ]
    ]
    timestamp: NotRequired[
        Annotated[Any, Field(description='What "tomorrow" counts from: ISO 8601, or Unix seconds or milliseconds.')]
    ]


class Message(TurnMessage):
    """Other keys pass through to the result; labels do not."""

    role: Role  # type: ignore[misc]


class _Options(TypedDict):
    explain: NotRequired[Annotated[bool, Field(description="Add `attention` and `state_sources`.")]]
    top_k: NotRequired[Annotated[int | None, Field(ge=1, description="Add each head's most probable labels.")]]


@with_config(_ALLOW_EXTRA_KEYS)
class PredictRequest(_Options):
    """A conversation. Other keys, such as `id`, pass through to the response."""

    messages: Annotated[SkipValidation[list[Message]], Field(description=f"At most {MAX_MESSAGES:,}.")]


# Extra keys are forbidden, because a misspelled "state" would silently start a new conversation.
@with_config(ConfigDict(extra="forbid", strict=True))
class TurnRequest(_Options, _SystemActionKeys):
    """The next message of a live conversation."""

    message: SkipValidation[str | TurnMessage]
    role: NotRequired[Annotated[Role, Field(description='For a message that names none. "user" by default.')]]
    state: NotRequired[Annotated[str | None, Field(description="From the last response. Leave it out to begin.")]]
    remember: NotRequired[Annotated[bool, Field(description="False answers the message without storing it.")]]


@with_config(_ALLOW_EXTRA_KEYS)
class ChatRequest(TypedDict):
    """OpenAI's request. It is forwarded unchanged, with any other keys, if it is not answered locally."""

    messages: Annotated[list[dict[str, Any]], Field(min_length=1)]
    tools: NotRequired[Annotated[Any, Field(description="Function definitions. Without any, nothing is local.")]]
    tool_choice: NotRequired[Annotated[Any, Field(description='"auto", "required", "none" or named functions.')]]
    stream: NotRequired[Annotated[Any, Field(description="True responds with server-sent events.")]]


class Keyword(TypedDict):
    """Offsets count Unicode code points, and `end` is exclusive."""

    value: str
    start: int
    end: int
    score: Score


class Slot(Keyword):
    """Offsets count Unicode code points, and `end` is exclusive."""

    slot: str
    canonical: NotRequired[Annotated[str | None, Field(description="The span's own value; null if it was not read.")]]
    currency: NotRequired[Annotated[str, Field(description="Of an amount of money, where one was named.")]]
    rejected: NotRequired[Annotated[bool, Field(description="The speaker took it back or ruled it out.")]]


class ToolCall(TypedDict):
    name: str
    arguments: Annotated[dict[str, Any], Field(description="With JSON types, valid for the tool's schema.")]


class Attention(TypedDict):
    message: Annotated[int, Field(description="The message's index in the conversation, from 0.")]
    weight: Score


class Candidate(TypedDict):
    label: str
    score: Score


@with_config(_ALLOW_EXTRA_KEYS)
class Result(TypedDict):
    """The message with the labels that the model has for its role. A system's or a tool's has at most the state."""

    role: str
    content: Annotated[str, Field(description="The text that was read.")]
    intent: NotRequired[Label]
    topic: NotRequired[Label]
    act: NotRequired[Label]
    slots: NotRequired[list[Slot]]
    values: NotRequired[Annotated[dict[str, SlotValue], Field(description="A `multiple` or `items` slot has a list.")]]
    unresolved: NotRequired[
        Annotated[list[str], Field(description="The names in `values` that are ambiguous or invalid.")]
    ]
    task: NotRequired[Annotated[str | None, Field(description="The intent whose slots are being collected.")]]
    dialogue_state: NotRequired[
        Annotated[dict[str, SlotValue], Field(description="Every resolved value in force, whoever said it.")]
    ]
    state_scores: NotRequired[
        Annotated[
            dict[str, Score], Field(description="For each slot of the state, the probability that it is correct.")
        ]
    ]
    turn_score: NotRequired[
        Annotated[Score, Field(description="The probability that the task and the whole state are correct.")]
    ]
    currencies: NotRequired[
        Annotated[dict[str, str], Field(description="For each `money` slot of the state, its ISO 4217 code if named.")]
    ]
    tool_calls: NotRequired[
        Annotated[
            list[ToolCall | dict[str, Any]] | None,
            Field(description="The calls that a user's message completes. An assistant's pass through unchanged."),
        ]
    ]
    confirmation: NotRequired[
        Annotated[Literal["yes", "no", "cancel"] | None, Field(description="Whether the user agrees or gives up.")]
    ]
    missing: NotRequired[Annotated[list[str], Field(description="The task's required slots that have no value yet.")]]
    requests: NotRequired[Annotated[list[str], Field(description="The slots that the speaker asks about.")]]
    state_sources: NotRequired[
        Annotated[dict[str, int], Field(description="For each slot of the state, the index of its message, from 0.")]
    ]
    keywords: NotRequired[list[Keyword]]
    scores: NotRequired[Annotated[dict[str, Score], Field(description="For each head.")]]
    out_of_scope: NotRequired[bool]
    out_of_scope_score: NotRequired[Score]
    attention: NotRequired[list[Attention]]
    top_k: NotRequired[dict[str, list[Candidate]]]


@with_config(_ALLOW_EXTRA_KEYS)
class PredictResponse(TypedDict):
    messages: list[Result]


class TurnResponse(TypedDict):
    result: Result
    state: Annotated[
        str,
        Field(
            description="Base64. Send it with the next turn, to any server with the same model. "
            "It holds values as they were said, so guard it as you do the conversation."
        ),
    ]


class Health(TypedDict):
    status: Literal["ok"]
    version: str


class ChatErrorDetail(TypedDict):
    message: Annotated[str, Field(description="The cause, and how to fix it.")]
    type: str


class ChatError(TypedDict):
    error: ChatErrorDetail


class Error(TypedDict):
    detail: Annotated[str, Field(description="The cause, and how to fix it.")]
