"""Prepares a schema for the pretrained tracker, with no training."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..data.annotations import Conversations, chain_messages
from ..remote_code.domain_schema import DomainSchema, SlotSpec
from ..remote_code.entity_calendar import ResolutionContext
from ..remote_code.entity_grammar import PARSED_TYPES, Grammar
from ..remote_code.errors import InputError
from ..remote_code.label_config import LabelConfig
from ..remote_code.messages import SPEAKERS
from ..remote_code.tracker_domain import ExampleLine, ExampleVectors, assign_slots, encode_examples
from ..remote_code.tracker_features import ASSISTANT_ACTS, USER_ACTS
from ..remote_code.tracker_interpreter import OUT_OF_SCOPE_INTENT
from ..remote_code.tracker_state import IMPLICIT_TASK
from ..remote_code.tracker_text import TokenizedMessage
from ..remote_code.tracker_values import SlotNormalizer
from ..remote_code.values_rules import get_synonym_key
from .checkpoint import read_config
from .cldr import load_locale
from .language_detection import detect_language
from .onnx_tracker import TrackerFiles, load_backend

TRACKER_DIRECTORY = Path(__file__).parent.parent / "starters" / "tracker"
ENCODER_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MIN_PARSED_SHARE = 0.6  # of a slot's example values, from which it takes a type
MIN_HOUR_EXAMPLE_COUNT, NEARBY_HOUR_COUNT = 2, 3
MAX_CACHED_LINE_COUNT = 1000
MIN_BOUND_SHARE = 0.5  # of a slot's example values that follow a word such as "under", above which it is a bound
_PADDED_TIME = re.compile(r"\d\d:\d\d").fullmatch


class PreparedSchema(NamedTuple):
    """The parts of a tracker's checkpoint that depend on the schema."""

    label_config: LabelConfig
    value_rules: dict[str, Any]
    examples: ExampleVectors


def find_tracker_files() -> TrackerFiles:
    """Returns the bundled tracker's files. The encoder's two are downloaded on first use."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch_file(name: str) -> Path:
        cached = try_to_load_from_cache(ENCODER_REPOSITORY, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(ENCODER_REPOSITORY, name))

    try:
        return TrackerFiles(TRACKER_DIRECTORY, fetch_file("onnx/model_quantized.onnx"), fetch_file("tokenizer.json"))
    except Exception as error:  # the HTTP client's errors are no OSError
        raise InputError(
            f"the encoder {ENCODER_REPOSITORY} could not be fetched from the Hub ({str(error).partition('\n')[0]}); "
            "for a machine without a network, run `mtslu train` on the schema elsewhere and copy the checkpoint"
        ) from None


def infer_slot_type(values: list[str], grammar: Grammar) -> str | None:
    """Returns the first parsed type that most of `values` have."""
    amounts = [grammar.parse(value, "money", ResolutionContext()) for value in values]
    has_currency = sum(bool(amount and amount.currency) for amount in amounts) > len(values) / 2
    for kind in ("money" if has_currency else "number", "time", "date", "duration", "period"):
        if values and sum(bool(grammar.parse_meanings(value, kind)) for value in values) >= MIN_PARSED_SHARE * len(
            values
        ):
            return kind
    return None


def _infer_hours(values: list[str], grammar: Grammar) -> list[int]:
    """Returns the hours that a bare "7" can mean: those near the examples, unless the hour 12 away is near some too."""
    hours = [int(value.text[:2]) for text in values if (value := grammar.parse(text, "time", ResolutionContext()))]

    def count_nearby(hour: int) -> int:
        return sum(min((hour - other) % 24, (other - hour) % 24) <= NEARBY_HOUR_COUNT for other in hours)

    return [hour for hour in range(24) if count_nearby(hour) >= MIN_HOUR_EXAMPLE_COUNT and not count_nearby(hour + 12)]


def add_bound_slots(
    value_rules: dict[str, Any], lines: list[ExampleLine], encode: Callable[[str], TokenizedMessage], min_share: float
) -> dict[str, Any]:
    """Returns `value_rules` with `is_bound` for each slot whose values in `lines` follow a bound often enough."""
    schema, flags = DomainSchema.from_json(value_rules["declarations"]), defaultdict[str, list[bool]](list)

    @cache
    def get_normalizer(slot: str, intent: str) -> SlotNormalizer:
        return SlotNormalizer({slot: schema.get_slot(intent, slot)}, value_rules)

    for text, intent, spans in lines:
        for slot, start, end in spans:
            if schema.get_slot(intent, slot).type in PARSED_TYPES:
                flags[slot].append(get_normalizer(slot, intent).follows_bound(slot, (start, end), encode(text)))
    rules = value_rules["slots"]
    bounds = [slot for slot, items in flags.items() if sum(items) > min_share * len(items)]
    return value_rules | {"slots": rules | {slot: rules.get(slot, {}) | {"is_bound": True} for slot in bounds}}


def list_example_lines(conversations: Conversations) -> list[ExampleLine]:
    """Returns each user's message that has an intent, once for each of its intents."""
    return [
        ExampleLine(message.content, intent, tuple((span.slot, span.start, span.end) for span in message.slots or ()))
        for message in chain_messages(conversations)
        if message.role == "user"
        for intent in message.intents or [OUT_OF_SCOPE_INTENT] * bool(message.is_out_of_scope)
    ]


def find_unsupported_reason(schema: DomainSchema, texts: list[str]) -> str | None:
    """Returns why the pretrained tracker cannot serve a schema whose examples are `texts`, or None if it can."""
    language = schema.language or (detect_language(texts) if texts else "en")
    if language.lower().replace("_", "-").partition("-")[0] != "en":
        return f"the pretrained tracker reads English, and this schema's language is {language!r}"
    if not (texts or schema.intents or schema.slots):
        return "the pretrained tracker reads intents and slots, and this schema has neither"
    return None


def build_label_config(schema: DomainSchema, scope_threshold: float) -> LabelConfig:
    slots = sorted({slot for intent in schema.intents.values() for slot in (*intent.required, *intent.optional)})
    intents = [name for name in schema.intents if name not in (IMPLICIT_TASK, OUT_OF_SCOPE_INTENT)]
    labels = {"intent": intents, "act": list(dict.fromkeys(USER_ACTS + ASSISTANT_ACTS)), "slots": slots}
    roles = {name: ["user"] for name in ("intent", "values") if intents or name == "values"}
    return LabelConfig(
        language=schema.language or "en",
        labels={name: names for name, names in labels.items() if names},
        roles=roles | {name: list(SPEAKERS) for name in ("act", "slots")},
        memory_size=0,
        scope_threshold=scope_threshold,
    )


def prepare_schema(
    schema: DomainSchema, lines: list[ExampleLine], files: TrackerFiles, threads: int = 1
) -> PreparedSchema:
    """Completes `schema` from its example `lines`, and encodes them."""
    value_rules: dict[str, Any] = {} if schema.language in (None, "en") else {"locale": load_locale(schema.language)}
    backend = load_backend(files, threads, value_rules.get("locale"))
    grammar, values = backend.message_encoder.grammar, defaultdict[str, list[str]](list)
    for line in lines:
        for slot, start, end in line.spans:
            values[slot].append(line.text[start:end])
    slots = {name: SlotSpec() for name in values if "." not in name} | schema.slots
    for name, spec in slots.items():
        if not (spec.type or spec.choices or spec.pattern or spec.lookups):
            slots[name] = replace(spec, type=infer_slot_type(values[name], grammar))
    schema = assign_slots(replace(schema, slots=slots), lines)
    timed = [name for name, spec in slots.items() if spec.type in ("time", "datetime")]
    times = [value for name in timed for value in values[name]]
    clock = 24 if len(times) >= MIN_HOUR_EXAMPLE_COUNT and all(map(_PADDED_TIME, times)) else 12
    value_rules |= {
        "declarations": schema.to_json(),
        "synonyms": {get_synonym_key(form): value for form, value in schema.synonyms.items()},
        "slots": {name: {"style": {"hours": _infer_hours(values[name], grammar), "clock": clock}} for name in timed},
    }
    encode = lru_cache(MAX_CACHED_LINE_COUNT)(backend.message_encoder.encode)
    value_rules = add_bound_slots(value_rules, lines, encode, MIN_BOUND_SHARE)
    examples = encode_examples(schema, lines, encode, backend.create_schema_encoder())
    label_config = build_label_config(schema, read_config(files.directory)["scope_threshold"])
    return PreparedSchema(label_config, value_rules, examples)
