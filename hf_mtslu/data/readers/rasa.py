"""Reads Rasa's training data: examples, synonyms, lookup tables, regular expressions and stories with text."""

import re
from collections import Counter
from collections.abc import Iterator

from ...remote_code.domain_schema import IntentSpec
from ...remote_code.errors import InputError
from ...remote_code.messages import Message
from ..read_context import Record, try_parse
from ..tables.speakers import BUTTON_PAYLOAD
from .examples import (
    build_example_message,
    collect_marked_synonyms,
    iterate_examples,
    list_example_texts,
    resolve_values,
)
from .iob import split_labels
from .markup import MarkedEntity, build_entity, parse_markup
from .rasa_domain import RasaDomain
from .slot_specs import build_typed_slot, check_pattern, join_patterns
from .yaml_text import Node

JSON_KEY = "rasa_nlu_data"
# The types whose value is the marked text. For the others, Rasa takes the value from Duckling.
_VERBATIM_TYPES = (None, "name", "place", "text")
# The fraction of a slot's marked values that its buttons must cover to become its choices.
_MIN_BUTTON_COVERAGE = 0.8
_OFFSET = re.compile("[0-9]{1,9}")


class RasaDataReader:
    """Reads all documents of a project together, because a synonym in one applies to the examples in all.

    Attributes:
        schema: The declarations of `domain`, extended with those of the training data.
        records: The record of each example and story, with the document that it came from.
    """

    def __init__(self, documents: list[Node], domain: RasaDomain, unused: Counter[str]) -> None:
        self.domain, self.schema, self.unused = domain, domain.schema, unused
        self.has_entity_list = any("entities" in document for document in documents)
        self.flow_by_intent = domain.flows.map_trigger_intents()
        self.lookups: dict[str, list[str]] = {}
        self.patterns: dict[str, list[tuple[str, str]]] = {}
        self.annotated_messages: list[tuple[Message, list[MarkedEntity]]] = []
        self.intent_by_text: dict[str, str] = {}
        self.records = [(document, record) for document in documents for record in self._read_nlu(document)]
        self.retrieval_intents = {name.partition("/")[0] for name in self.schema.intents if "/" in name}
        for document in documents:
            stories = [*document["stories"].as_list(), *document["rules"].as_list()]
            self.records += [(document, record) for story in stories for record in self._read_story(story)]
        self._declare_buttons()
        self._declare_patterns_and_lookups()
        self._complete_slots()
        self._label_values()
        domain.flows.declare_intents(self.schema, domain.slot_names, domain.responses)

    def _read_nlu(self, document: Node) -> Iterator[Record]:
        for block in document["nlu"].as_list():
            if "intent" in block:
                for location, line in iterate_examples(block["examples"]):
                    if not self._skip_payload(line):
                        yield try_parse(location, self._parse_example, line, block["intent"].as_text())
            elif "synonym" in block:
                self.schema.synonyms |= dict.fromkeys(list_example_texts(block["examples"]), block["synonym"].as_text())
            elif "lookup" in block:
                self.lookups.setdefault(block["lookup"].as_text(), []).extend(list_example_texts(block["examples"]))
            elif "regex" in block:
                self.patterns.setdefault(block["regex"].as_text(), []).extend(iterate_examples(block["examples"]))
            else:
                yield block.location, InputError('a block of "nlu" needs "intent", "synonym", "lookup" or "regex"')
        yield from self._read_json_data(document[JSON_KEY])

    def _read_json_data(self, data: Node) -> Iterator[Record]:
        for example in data["common_examples"].as_list():
            if not self._skip_payload(example["text"].as_text()):
                yield try_parse(example.location, self._parse_json_example, example)
        for entry in data["entity_synonyms"].as_list():
            self.schema.synonyms |= dict.fromkeys(entry["synonyms"].as_texts(), entry["value"].as_text())
        for entry in data["regex_features"].as_list():
            self.patterns.setdefault(entry["name"].as_text(), []).append((entry.location, entry["pattern"].as_text()))
        for entry in data["lookup_tables"].as_list():
            if isinstance(entry["elements"].value, list):
                self.lookups.setdefault(entry["name"].as_text(), []).extend(entry["elements"].as_texts())
            else:
                self.unused["lookup tables that name a file"] += 1

    def _parse_example(self, line: str, intent: str) -> list[Message]:
        return [self._add_example(*parse_markup(line, self.unused), intent)]

    def _parse_json_example(self, example: Node) -> list[Message]:
        entities = []
        for entity in example["entities"].as_list():
            children = entity.as_mapping().items()
            fields = {key: node.as_text() for key, node in children if node and isinstance(node.value, str)}
            if not ("entity" in fields and all(_OFFSET.fullmatch(fields.get(key, "")) for key in ("start", "end"))):
                raise InputError('an entity needs a name under "entity", and integers for "start" and "end"')
            entities.append(build_entity(fields, int(fields["start"]), int(fields["end"]), self.unused))
        # The text is not stripped, because the offsets count from its first character.
        return [self._add_example(str(example["text"].value), entities, example["intent"].as_optional_text())]

    def _add_example(self, text: str, entities: list[MarkedEntity], intent: str | None) -> Message:
        message = self._add_message(text, entities, intent)
        if intent and "intent" in message:
            self.intent_by_text[text.casefold()] = intent
            labels = message["intent"]
            for name in [labels] if isinstance(labels, str) else labels:
                self.schema.intents.setdefault(name, IntentSpec())
        return message

    def _add_message(self, text: str, entities: list[MarkedEntity], intent: str | None) -> Message:
        labels = None if intent is None else split_labels(self.flow_by_intent.get(intent, intent), "+")
        message = build_example_message(text, entities, labels, has_slots=intent is not None)
        self.annotated_messages.append((message, entities))
        for entity in entities:
            self.domain.declare_slot(entity.slot, entity.name)
        for surface, value in collect_marked_synonyms(text, entities).items():
            self.schema.synonyms.setdefault(surface, value)
        return message

    def _skip_payload(self, text: str) -> bool:
        """Returns whether `text` is a button payload, and counts it as unused if so."""
        if is_payload := bool(BUTTON_PAYLOAD.fullmatch(text)):
            self.unused["button payloads"] += 1
        return is_payload

    def _read_story(self, story: Node) -> Iterator[Record]:
        steps = story["steps"].as_list()
        if not any("user" in step and not BUTTON_PAYLOAD.fullmatch(step["user"].as_text()) for step in steps):
            if not any("active_loop" in step for step in steps):  # `find_form_usage` uses those
                self.unused["stories and rules with no user text"] += 1
            return
        try:
            messages = list(filter(None, map(self._parse_step, steps, [*steps[1:], steps[-1]], strict=True)))
        except InputError as error:
            yield story.location, error
        else:
            name = (story["story"] or story["rule"]).as_optional_text()
            yield story.location, {"id": name, "messages": messages} if name else messages

    def _parse_step(self, step: Node, next_step: Node) -> Message | None:
        if "user" in step:
            if self._skip_payload(step["user"].as_text()):
                return None
            text, entities = parse_markup(step["user"].as_text(), self.unused)
            message = self._add_message(text, entities, self._resolve_intent(step, text, next_step))
            if step["entities"] and not entities:
                message.pop("slots", None)
                self.unused["entities of story steps that are not marked in the text"] += 1
            return message
        replies = [step["bot"].as_text()] if "bot" in step else self.domain.responses.get(step["action"].as_text())
        if replies:
            return {"role": "assistant", "content": replies[0]}
        self.unused["story steps with no text"] += 1
        return None

    def _resolve_intent(self, step: Node, text: str, next_step: Node) -> str | None:
        """Returns the step's intent. A retrieval intent such as `faq` is completed from the reply or an example."""
        intent = step["intent"].as_optional_text()
        if intent == "nlu_fallback":
            return None
        if intent not in self.retrieval_intents or intent in self.intent_by_text.values():
            return intent
        response = next_step["action"].as_text().removeprefix("utter_")
        for candidate in (response, self.intent_by_text.get(text.casefold(), "")):
            if candidate.startswith(f"{intent}/"):
                return candidate
        self.unused["retrieval intents of story steps that do not say which"] += 1
        return None

    def _casefold_synonyms(self) -> dict[str, str]:
        return {surface.casefold(): value for surface, value in self.schema.synonyms.items()}

    def _declare_buttons(self) -> None:
        """Makes a question's buttons the choices of its slot, unless the examples show that it has other values."""
        synonyms = self._casefold_synonyms()
        for name, buttons in self.domain.buttons.items():
            spec = self.domain.declare_slot(name)
            marked_values = [
                entity.value or synonyms.get(text := message["content"][entity.start : entity.end].casefold(), text)
                for message, entities in self.annotated_messages
                for entity in entities
                if entity.slot == name
            ]
            button_values = {value.casefold() for value in buttons.values()}
            covered_count = sum(value.casefold() in button_values for value in marked_values)
            is_categorical = covered_count >= _MIN_BUTTON_COVERAGE * len(marked_values) and spec.type in _VERBATIM_TYPES
            for title, value in buttons.items():
                # The title "Incoming (earnings)" gives two synonyms.
                phrases = [part.strip() for part in re.split(r"[()]", title) if part.strip() not in ("", value)]
                if spec.json_type == "boolean":
                    spec.choices.get(value.lower(), []).extend(phrases)
                elif is_categorical:
                    spec.choices.setdefault(value, []).extend(phrases)
                else:
                    self.schema.synonyms |= dict.fromkeys(phrases, value)

    def _is_entity(self, name: str) -> bool:
        """Returns whether a regex or a lookup table extracts an entity. Rasa's others are only classifier features."""
        return name in self.domain.entity_by_slot or not (self.has_entity_list or name in self.schema.intents)

    def _declare_patterns_and_lookups(self) -> None:
        for name, lines in self.patterns.items():
            if self._is_entity(name):
                pattern = join_patterns([check_pattern(pattern, location) for location, pattern in lines])
                flags = "" if self.domain.is_regex_case_sensitive else "(?i)"
                self.domain.declare_slot(name).pattern = pattern and flags + pattern.removeprefix(flags)
            else:
                self.unused["regular expressions that name no entity"] += len(lines)
        for name, values in self.lookups.items():
            if self._is_entity(name):
                self.domain.declare_slot(name).lookups = values
            else:
                self.unused["lookup tables that name no entity"] += 1

    def _complete_slots(self) -> None:
        """Gives each slot the type, pattern and lookups of its entity, and the synonyms of its choices."""
        for name, spec in self.schema.slots.items():
            if entity := self.schema.slots.get(self.domain.entity_by_slot[name]):
                spec.type, spec.pattern, spec.lookups = entity.type or spec.type, entity.pattern, entity.lookups
            spec.json_type = spec.json_type or build_typed_slot(spec.type).json_type
            for choice, synonyms in spec.choices.items():
                synonyms += [surface for surface, value in self.schema.synonyms.items() if value == choice]

    def _label_values(self) -> None:
        synonyms = self._casefold_synonyms()
        list_slots = [name for name, spec in self.schema.slots.items() if spec.multiple]
        for message, entities in self.annotated_messages if synonyms else ():
            is_known = (entity.value or self.schema.slots[entity.slot].type in _VERBATIM_TYPES for entity in entities)
            if "slots" in message and all(is_known):
                message["values"] = resolve_values(message["content"], entities, synonyms, list_slots, self.unused)
