"""Reads the export of a Dialogflow ES agent, in its default language."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

from ...remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from ...remote_code.label_config import SCOPE
from ..read_context import Record
from .bot_exports import ExportFiles
from .examples import build_example_message
from .markup import MarkedEntity
from .schema_file import parse_language
from .slot_specs import build_listed_slot, build_typed_slot, check_pattern, join_patterns, parse_boolean, set_default
from .tool_definitions import add_intent
from .yaml_text import Node

# Any other system entity, such as `@sys.color`, is a slot with no type.
_SYSTEM_TYPES = {
    **{"date": "date", "time": "time", "date-time": "datetime", "date-period": "period", "duration": "duration"},
    **{"number": "number", "percentage": "number", "unit-currency": "money", "any": "text"},
    **dict.fromkeys(["number-integer", "cardinal", "ordinal"], "integer"),
    **{"email": "email", "url": "url", "phone-number": "phone"},
    **dict.fromkeys(["person", "given-name", "last-name"], "name"),
    **dict.fromkeys(["location", "address", "street-address", "airport", "place-attraction"], "place"),
}
_LANGUAGE_FILE = re.compile(r"(.+)_(?:usersays|entries)_([a-z]{2,3}(?:-\w+)?)\.json", re.IGNORECASE)


def read_agent(files: ExportFiles, schema: DomainSchema, unused: Counter[str]) -> Iterator[Record]:
    """Yields the training phrases of the agent, and adds its declarations to `schema`."""
    schema.language = parse_language(files.load("agent.json")["language"]) or "en"
    language, localized = schema.language.lower(), {}
    for name in files.list_names(r"(intents|entities)/[^/]+"):
        if (match := _LANGUAGE_FILE.fullmatch(name)) and match[2].lower() == language:
            localized[f"{match[1]}.json"] = name
        elif match:
            unused["files of the agent's other languages"] += 1

    def load_definitions(directory: str, inline_key: str) -> Iterator[tuple[Node, list[Node]]]:
        """Yields each definition with its phrases or entries, which older exports hold under `inline_key`."""
        for name in files.list_names(f"{directory}/[^/]+"):
            if not _LANGUAGE_FILE.fullmatch(name):
                node = files.load(name)
                yield node, (files.load(localized[name]) if name in localized else node[inline_key]).as_list()

    entity_types = {
        f"@{entity['name'].as_text()}": _convert_entity(entity, entries, schema, unused)
        for entity, entries in load_definitions("entities", "entries")
    }
    for intent, phrases in load_definitions("intents", "userSays"):
        # A negative priority disables an intent, and the phrases of a fallback intent are negative examples.
        if intent["priority"].as_text().startswith("-"):
            unused["ignored intents"] += 1
            continue
        name = SCOPE if parse_boolean(intent["fallbackIntent"]) else intent["name"].as_text()
        if not name:
            raise intent.make_error('the intent has no "name"; export the agent again')
        spec = _convert_intent(intent, entity_types, language, unused)
        for phrase in phrases:
            if parse_boolean(phrase["isTemplate"]):
                unused["training phrases in template mode"] += 1
            else:
                yield phrase.location, [build_example_message(*_parse_phrase(phrase, spec), name, has_slots=True)]
        if name != SCOPE:
            add_intent(schema, name, spec)


def _convert_entity(entity: Node, entries: list[Node], schema: DomainSchema, unused: Counter[str]) -> SlotSpec:
    values = {entry["value"].as_text(): entry["synonyms"].as_texts() for entry in entries if entry["value"]}
    if parse_boolean(entity["isRegexp"]):
        return SlotSpec(pattern=join_patterns([check_pattern(value, entity.location) for value in values]))
    if parse_boolean(entity["isEnum"]) and any(re.search(r"(?<!\w)@\w", value) for value in values):
        unused["the parts of composite entities"] += 1
        return SlotSpec()
    return build_listed_slot(values, schema, is_closed=not parse_boolean(entity["automatedExpansion"]))


def _get_entity_type(data_type: str, entity_types: dict[str, SlotSpec]) -> SlotSpec:
    if not data_type.startswith("@sys."):
        return deepcopy(entity_types.get(data_type, SlotSpec()))
    name = data_type.removeprefix("@sys.")
    is_place = name.startswith(("geo-", "place-attraction")) and not name.endswith("-code")
    return build_typed_slot("place" if is_place else _SYSTEM_TYPES.get(name))


def _convert_intent(intent: Node, entity_types: dict[str, SlotSpec], language: str, unused: Counter[str]) -> IntentSpec:
    spec = IntentSpec()
    for parameter in (
        item for response in intent["responses"].as_list()[:1] for item in response["parameters"].as_list()
    ):
        name, value = parameter["name"].as_text(), parameter["value"].as_text()
        is_required = parse_boolean(parameter["required"])
        # `$name` is extracted from the message, `#context.name` is copied from a context, and the rest are constants.
        if not name or name in spec.slots or (value.startswith("#") and not is_required):
            unused["parameters that only a context fills"] += 1
            continue
        slot = spec.slots[name] = _get_entity_type(parameter["dataType"].as_text(), entity_types)
        slot.multiple = parse_boolean(parameter["isList"])
        prompts = parameter["prompts"].as_list()
        prompts = [item for item in prompts if "lang" not in item or item["lang"].as_text().lower() == language]
        slot.ask = [text for prompt in prompts if (text := prompt.unwrap("value").as_text())]
        if not (default := parameter["defaultValue"].as_text()).startswith(("#", "$")):
            set_default(slot, default)
        if value and not value.startswith(("#", "$")):
            spec.sets[name] = value
        (spec.required if is_required else spec.optional).append(name)
    return spec


def _parse_phrase(phrase: Node, intent: IntentSpec) -> tuple[str, list[MarkedEntity]]:
    text, entities = "", []
    for part in phrase["data"].as_list():
        words, alias = part["text"].as_text(), part["alias"].as_text()
        raw_text = str(part["text"].value)
        if words and alias in intent.slots:
            start = len(text) + raw_text.index(words)
            entities.append(MarkedEntity(alias, alias, start, start + len(words), None))
        text += raw_text
    return text, entities
