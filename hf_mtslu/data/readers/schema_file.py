"""Reads schema files: intents, slots and topics, with their example lines."""

import logging
import re
from collections import Counter
from collections.abc import Iterator

from ...remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from ...remote_code.errors import InputError
from ...remote_code.label_config import SCOPE
from ...remote_code.messages import Message
from ..read_context import Record, format_suggestion, format_value
from .examples import build_example_message, collect_marked_synonyms, iterate_examples, resolve_values
from .markup import MarkedEntity, parse_markup
from .slot_specs import parse_condition, parse_slot
from .yaml_text import Node

logger = logging.getLogger(__name__)

TOP_KEYS = ("language", "intents", "slots", "topics")
_INTENT_KEYS = ("description", "examples", "required", "optional", "topic")
_TOPIC_KEYS = ("description", "examples")
# Matches `[words] (slot)` and `(words)[slot]`.
_MALFORMED_MARKUP = re.compile(r"\[[^\[\]]+\]\s+\(([^()]+)\)|\([^()]+\)\s*\[([^\[\]]+)\]")


class SchemaFileReader:
    """Reads schema documents on top of `base_schema`, which holds what the other files of the project declare.

    Attributes:
        schema: The merged declarations.
        records: The record of each example line, with the document that it came from.
    """

    def __init__(self, documents: list[Node], base_schema: DomainSchema, unused: Counter[str]) -> None:
        self.unused = unused
        self.schema = base_schema
        self.location_by_marked_slot: dict[str, str] = {}
        for document in documents:
            declared = _parse_declarations(document)
            self.schema = self.schema.merged(declared)
            for intent in self.schema.intents.values():
                overridden = intent.slots.keys() & declared.slots.keys()
                intent.slots |= {name: intent.slots[name].merged(declared.slots[name]) for name in overridden}
        self.records = [(document, record) for document in documents for record in self._read_examples(document)]
        for document in documents:
            self._check_intent_slots(document)
        for document in documents:
            self._read_conditions(document)
        for slot, location in self.location_by_marked_slot.items():
            if slot not in self.schema.slots and (suggestion := format_suggestion(slot, self.schema.slots)):
                logger.warning("%s: %s is not among the slots; %s", location, format_value(slot), suggestion.strip())

    def _read_examples(self, document: Node) -> Iterator[Record]:
        lines: list[tuple[str, str, str | None, str | None]] = []
        for name, node in document["intents"].as_named_nodes().items():
            block = _expand_shorthand(node)
            topic = block["topic"].as_optional_text()
            lines += [(location, line, name, topic) for location, line in iterate_examples(block["examples"])]
        for name, node in document["topics"].as_named_nodes().items():
            examples = iterate_examples(_expand_shorthand(node)["examples"])
            lines += [(location, line, None, name) for location, line in examples]
        # Without any slot, the examples get no `slots` label, so they cannot contradict labelled conversations.
        has_slots = bool(self.schema.slots) or any("](" in line or "]{" in line for _, line, _, _ in lines)
        for location, line, intent, topic in lines:
            try:
                text, entities = self._parse_example(line, location)
            except InputError as error:
                yield location, error
                continue
            message = build_example_message(text, entities, intent, has_slots and intent is not None)
            if SCOPE not in message:
                message |= ({"topic": topic} if topic else {}) | self._build_value_labels(text, entities)
            yield location, [message]

    def _parse_example(self, line: str, location: str) -> tuple[str, list[MarkedEntity]]:
        text, entities = parse_markup(line, self.unused)
        for match in _MALFORMED_MARKUP.finditer(text):
            if (slot := match[1] or match[2]) in self.schema.slots or self._is_item_field(slot):
                raise InputError(
                    f"{format_value(match[0])} marks no slot; write [words]({slot}), with no space between"
                )
        for entity in entities:
            parent = entity.slot.partition(".")[0]
            if not self._is_item_field(entity.slot):
                if fields := [f"{parent}.{name}" for name in self.schema.get_slot(None, parent).items]:
                    raise InputError(
                        f"{format_value(entity.slot)} is not a field of {format_value(parent)}; "
                        f"mark one of {', '.join(fields)}"
                    )
                self.location_by_marked_slot.setdefault(entity.slot, location)
        return text, entities

    def _is_item_field(self, slot: str) -> bool:
        parent, _, field = slot.rpartition(".")
        return field in self.schema.get_slot(None, parent).items

    def _build_value_labels(self, text: str, entities: list[MarkedEntity]) -> Message:
        """Returns `values` if the markup states every value. Otherwise they follow from the types and choices."""
        self.schema.synonyms |= collect_marked_synonyms(text, entities)
        if not entities or not all(entity.value and not self._is_item_field(entity.slot) for entity in entities):
            return {}
        list_slots = [name for name, spec in self.schema.slots.items() if spec.multiple]
        return {"values": resolve_values(text, entities, {}, list_slots, self.unused)}

    def _check_intent_slots(self, document: Node) -> None:
        known_slots = [*self.schema.slots, *self.location_by_marked_slot]
        for intent, node in document["intents"].as_named_nodes().items():
            block = _expand_shorthand(node)
            for item in [*block["required"].as_list(), *block["optional"].as_list()]:
                if (slot := item.as_text()) not in known_slots:
                    fix = "List several as [one, other]" if "," in slot else f'Add "{slot[:60]}:" under "slots"'
                    raise item.make_error(
                        f"the {item.name} slot {format_value(slot)} of {format_value(intent)} is not declared; "
                        f"{format_suggestion(slot, known_slots)}{fix}"
                    )
                self.schema.slots.setdefault(slot, SlotSpec())

    def _read_conditions(self, document: Node) -> None:
        """Reads each `required_if`. A slot that no intent lists joins the intents that have its condition's slots."""
        for name, node in document["slots"].as_named_nodes().items():
            if "required_if" not in node:
                continue
            condition = parse_condition(node["required_if"], name, self.schema.slots)
            self.schema.slots[name].required_if |= condition
            intents = [(intent, {*intent.required, *intent.optional}) for intent in self.schema.intents.values()]
            if condition and not any(name in slots for _, slots in intents):
                for intent, slots in intents:
                    intent.optional += [name] * (condition.keys() <= slots)


def _expand_shorthand(node: Node) -> Node:
    """Returns an intent or a topic as a mapping, if it is written as its examples or its description alone."""
    if isinstance(node.value, dict) or not node:
        return node
    key = "examples" if isinstance(node.value, list) or node.as_text().startswith("- ") else "description"
    return Node({key: node}, node.path, node.line, node.name)


def _parse_declarations(document: Node) -> DomainSchema:
    schema = DomainSchema(parse_language(document["language"]))
    for name, node in document["topics"].as_named_nodes().items():
        block = _expand_shorthand(node)
        block.as_mapping(_TOPIC_KEYS)
        schema.topics[name] = block["description"].as_optional_text()
    for name, node in document["intents"].as_named_nodes().items():
        block = _expand_shorthand(node)
        block.as_mapping(_INTENT_KEYS)
        if name != SCOPE:
            slots = block["required"].as_texts(), block["optional"].as_texts()
            schema.intents[name] = IntentSpec(block["description"].as_optional_text(), *slots)
            if topic := block["topic"].as_optional_text():
                schema.topics.setdefault(topic, None)
    schema.slots = {name: parse_slot(node) for name, node in document["slots"].as_named_nodes().items()}
    return schema


def parse_language(node: Node) -> str | None:
    """Parses a language code such as `en` or `pt-BR`."""
    code = node.as_optional_text()
    if code is None:
        return None
    if not (match := re.fullmatch(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{2,8})*)", code)):
        raise node.make_error(
            f"the language {format_value(code)} is no language code; write one such as en, es or pt-BR"
        )
    return match[1].lower() + match[2]
