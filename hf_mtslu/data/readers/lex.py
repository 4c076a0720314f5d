"""Reads one locale of an Amazon Lex V2 export: `en_US` if it has that, and otherwise the first."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

from ...remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from ...remote_code.tool_values import parse_number
from ..read_context import Record
from .bot_exports import ExportFiles
from .examples import build_example_message
from .markup import MarkedEntity
from .schema_file import parse_language
from .slot_specs import build_listed_slot, build_typed_slot, check_pattern, parse_boolean, set_default
from .tool_definitions import add_intent
from .yaml_text import Node, build_node

# For each built-in slot type, our type and the values that stand for it in a sample utterance.
_BUILT_IN_TYPES: dict[str, tuple[str | None, list[str]]] = {
    "AMAZON.Date": ("date", ["2027-03-05", "2027-11-21"]),
    "AMAZON.Time": ("time", ["18:30", "09:15", "14:00"]),
    "AMAZON.Duration": ("duration", ["30 min", "2 h"]),
    "AMAZON.Number": ("number", ["2", "5", "12"]),
    "AMAZON.Percentage": ("number", ["20%"]),
    "AMAZON.Currency": ("money", ["$20", "€150"]),
    "AMAZON.EmailAddress": ("email", ["anna@example.com"]),
    "AMAZON.PhoneNumber": ("phone", ["+1 202 555 0142"]),
    "AMAZON.FirstName": ("name", ["Anna", "David"]),
    "AMAZON.LastName": ("name", ["Garcia", "Miller"]),
    "AMAZON.City": ("place", ["Chicago", "Madrid", "Toronto"]),
    "AMAZON.State": ("place", ["Texas", "Ontario"]),
    "AMAZON.Country": ("place", ["Portugal", "Canada"]),
    "AMAZON.StreetName": ("place", ["Oak Street"]),
    "AMAZON.UKPostalCode": (None, ["SW1A 1AA"]),
    "AMAZON.AlphaNumeric": (None, ["AB1234", "7Q92X"]),
    "AMAZON.Confirmation": ("boolean", []),
    "AMAZON.FreeFormInput": ("text", []),
}
_ENGLISH_VALUES = {
    "date": ["tomorrow", "March 5", "next Friday"],
    "time": ["6 pm", "9:15 am", "noon"],
    "duration": ["30 minutes", "two hours"],
}
# Built-in intents that take the messages which no other intent matches.
_FALLBACK_INTENTS = re.compile(r"AMAZON\.(Fallback|KendraSearch|QnA|QinConnect|BedrockAgent)Intent", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def read_bot(files: ExportFiles, schema: DomainSchema, unused: Counter[str]) -> Iterator[Record]:
    """Yields the sample utterances of the bot with values in their placeholders, and adds its declarations."""
    locales = list(dict.fromkeys(name.split("/")[1] for name in files.list_names("BotLocales/[^/]+/.+")))
    locale = "en_US" if "en_US" in locales else locales[0]
    unused.update(f"the locale {other}" for other in locales if other != locale)
    schema.language = parse_language(build_node(locale.replace("_", "-"), str(files.path)))
    root = re.escape(f"BotLocales/{locale}")
    type_nodes = map(files.load, files.list_names(f"{root}/SlotTypes/[^/]+/SlotType.json"))
    slot_types = {node["name"].as_text(): _convert_slot_type(node, schema, unused) for node in type_nodes}
    slot_files: dict[str, list[str]] = {}
    for file_name in files.list_names(f"{root}/Intents/[^/]+/Slots/[^/]+/Slot.json"):
        slot_files.setdefault(file_name.split("/")[-4], []).append(file_name)
    for file_name in files.list_names(f"{root}/Intents/[^/]+/Intent.json"):
        intent = files.load(file_name)
        if _FALLBACK_INTENTS.fullmatch(intent["parentIntentSignature"].as_text()):
            continue
        directory_name = file_name.split("/")[-2]
        name = intent["name"].as_text() or directory_name
        slots = _sort_slots(intent, list(map(files.load, slot_files.get(directory_name, []))))
        spec = IntentSpec(intent["description"].as_optional_text())
        sample_values = {}
        for slot in slots:
            slot_spec = _add_slot(spec, slot, slot_types)
            sample_values[slot["name"].as_text()] = _list_sample_values(slot, slot_spec, locale)
            unused.update(
                "sample utterances of slots" for _ in slot["valueElicitationSetting"]["sampleUtterances"].as_list()
            )
        for index, sample in enumerate(intent["sampleUtterances"].as_list()):
            if example := _fill_placeholders(sample["utterance"].as_text(), sample_values, index):
                yield sample.location, [build_example_message(*example, name, has_slots=True)]
            else:
                unused["sample utterances with a slot that has no known value"] += 1
        add_intent(schema, name, spec)


def _convert_slot_type(node: Node, schema: DomainSchema, unused: Counter[str]) -> SlotSpec:
    selection = node["valueSelectionSetting"]
    if pattern := selection["regexFilter"]["pattern"].as_optional_text():
        return SlotSpec(pattern=check_pattern(pattern, node.location))
    if node["compositeSlotTypeSetting"] or node["externalSourceSetting"]:
        unused["the parts of composite and grammar slot types"] += 1
    values = {
        entry["sampleValue"]["value"].as_text(): [synonym["value"].as_text() for synonym in entry["synonyms"].as_list()]
        for entry in node["slotTypeValues"].as_list()
        if entry["sampleValue"]["value"]
    }
    # Exports write TOP_RESOLUTION, and the API writes TopResolution.
    is_closed = selection["resolutionStrategy"].as_text().replace("_", "").lower() == "topresolution"
    return build_listed_slot(values, schema, is_closed=is_closed)


def _sort_slots(intent: Node, slots: list[Node]) -> list[Node]:
    priorities = {
        item["slotName"].as_text(): parse_number(item["priority"].as_text()) or 0
        for item in intent["slotPriorities"].as_list()
    }
    return sorted(slots, key=lambda slot: priorities.get(slot["name"].as_text(), float("inf")))


def _add_slot(intent: IntentSpec, slot: Node, slot_types: dict[str, SlotSpec]) -> SlotSpec:
    name, type_name, elicitation = (
        slot["name"].as_text(),
        slot["slotTypeName"].as_text(),
        slot["valueElicitationSetting"],
    )
    if not name:
        raise slot.make_error('the slot has no "name"; export the bot again')
    spec = deepcopy(slot_types.get(type_name)) or build_typed_slot(_BUILT_IN_TYPES.get(type_name, (None, []))[0])
    spec.description = slot["description"].as_optional_text()
    spec.multiple = parse_boolean(slot["multipleValuesSetting"]["allowMultipleValues"])
    groups = elicitation["promptSpecification"]["messageGroupsList"].as_list()
    messages = [message for group in groups for message in [group["message"], *group["variations"].as_list()]]
    spec.ask = [text for message in messages if (text := message["plainTextMessage"]["value"].as_text())]
    for item in elicitation["defaultValueSpecification"]["defaultValueList"].as_list():
        # `#context.slot` and `[attribute]` refer to session data.
        if spec.default is None and not (default := item["defaultValue"].as_text()).startswith(("#", "[")):
            set_default(spec, default)
    intent.slots[name] = spec
    is_required = elicitation["slotConstraint"].as_text().lower() == "required"
    (intent.required if is_required else intent.optional).append(name)
    return spec


def _list_sample_values(slot: Node, spec: SlotSpec, locale: str) -> list[str]:
    if locale.startswith("en") and spec.type in _ENGLISH_VALUES:
        return _ENGLISH_VALUES[spec.type]
    if (type_name := slot["slotTypeName"].as_text()) in _BUILT_IN_TYPES:
        return _BUILT_IN_TYPES[type_name][1]
    return [*spec.choices, *spec.lookups]


def _fill_placeholders(
    template: str, sample_values: dict[str, list[str]], index: int
) -> tuple[str, list[MarkedEntity]] | None:
    """Replaces each `{Slot}` with one of its values, which `index` rotates. Returns None if a slot has none."""
    text, *parts = _PLACEHOLDER.split(template)
    entities: list[MarkedEntity] = []
    for name, following_text in zip(parts[::2], parts[1::2], strict=True):
        if not (values := sample_values.get(name)):
            return None
        value = values[(index + len(entities)) % len(values)]
        entities.append(MarkedEntity(name, name, len(text), len(text) + len(value), None))
        text += value + following_text
    return (text, entities) if text else None
