"""Reads the declarations in a Rasa project's domain, pipeline and forms.

Our slots correspond to Rasa's entities, because those are what its examples mark. A Rasa slot takes the name of the
entity that fills it.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from ...remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from .rasa_flows import FlowGraph
from .rasa_forms import FormUsage, find_form_usage
from .schema_file import parse_language
from .slot_specs import build_typed_slot, parse_boolean
from .yaml_text import Node

_TYPES_BY_EXTRACTOR = {
    "Duckling": {
        **{"time": "datetime", "duration": "duration", "number": "number", "ordinal": "number"},
        **{"amount-of-money": "money", "email": "email", "url": "url", "phone-number": "phone"},
    },
    "SpacyEntityExtractor": {
        **{"PERSON": "name", "PER": "name", "GPE": "place", "LOC": "place", "FAC": "place"},
        **{"DATE": "date", "TIME": "time", "MONEY": "money", "CARDINAL": "number"},
    },
}
_PLACEHOLDER = re.compile(r"\{[^{}]+\}")
_PAYLOAD_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]+)["']?\s*[:=]\s*["']?([^"',(){}]+)""")


@dataclass
class RasaDomain:
    """The declarations of a project, apart from those in its training data.

    Attributes:
        entity_by_slot: The entity that fills each of our slots.
        slot_names: Our name for each Rasa slot that a user's message fills.
        responses: The texts of each response.
        buttons: For each of our slots, the value that each button title sets.
        is_regex_case_sensitive: The setting `case_sensitive` of `RegexEntityExtractor`.
    """

    flows: FlowGraph
    schema: DomainSchema = field(default_factory=DomainSchema)
    entity_by_slot: dict[str, str] = field(default_factory=dict)
    slot_names: dict[str, str] = field(default_factory=dict)
    responses: dict[str, list[str]] = field(default_factory=dict)
    buttons: dict[str, dict[str, str]] = field(default_factory=dict)
    is_regex_case_sensitive: bool = False

    def declare_slot(self, name: str, entity: str | None = None) -> SlotSpec:
        """Returns the slot `name`, which is created if it does not exist."""
        self.entity_by_slot.setdefault(name, entity or name)
        return self.schema.slots.setdefault(name, SlotSpec())


def read_domain(documents: list[Node], unused: Counter[str]) -> RasaDomain:
    """Reads every section of `documents` except the examples. `unused` counts what has no counterpart here."""
    reader = _DomainReader(documents, unused)
    reader.read_entities()
    reader.read_pipeline()
    reader.read_slots()
    reader.read_forms()
    reader.read_questions()
    return reader.domain


class _DomainReader:
    def __init__(self, documents: list[Node], unused: Counter[str]) -> None:
        self.documents, self.unused = documents, unused
        self.domain = RasaDomain(FlowGraph(self._merge_section("flows")))
        self.slots, self.responses = self._merge_section("slots"), self._merge_section("responses")
        self.forms = {name: _list_form_slots(form) for name, form in self._merge_section("forms").items()}
        for action, variants in self.responses.items():
            self.domain.responses[action] = [item["text"].as_text() for item in variants.as_list() if "text" in item]
        self.collected_slots = self.domain.flows.list_collected_slots()
        # Rasa 3 declares a slot's mappings with the slot, and Rasa 2 in each form.
        self.mappings = {name: list(slot["mappings"].as_list()) for name, slot in self.slots.items()}
        for name, form_mappings in (item for form in self.forms.values() for item in form.items()):
            self.mappings.setdefault(name, []).extend(form_mappings.as_list())
        self.mappings |= {name: [] for name in sorted(self.collected_slots - self.mappings.keys())}

    def _merge_section(self, key: str) -> dict[str, Node]:
        return {name: node for document in self.documents for name, node in document[key].as_named_nodes().items()}

    def read_entities(self) -> None:
        for entity, node in self._merge_section("entities").items():
            self.domain.declare_slot(entity)
            for role in node["roles"].as_texts():
                self.domain.declare_slot(f"{entity}.{role}", entity)

    def read_pipeline(self) -> None:
        schema = self.domain.schema
        for document in self.documents:
            schema.language = parse_language(document["language"]) or schema.language
            for component in (item for item in document["pipeline"].as_list() if "name" in item):
                self._read_component(component["name"].as_text(), component)

    def _read_component(self, name: str, component: Node) -> None:
        if "RegexEntityExtractor" in name:
            self.domain.is_regex_case_sensitive = parse_boolean(component["case_sensitive"])
        for types in (types for extractor, types in _TYPES_BY_EXTRACTOR.items() if extractor in name):
            # An extractor with no `dimensions` returns all of them, and the domain's entities select among those.
            declared = [dimension for dimension in types if dimension in self.domain.entity_by_slot]
            for dimension in component["dimensions"].as_texts() or declared:
                if dimension in types:
                    self.domain.declare_slot(dimension).type = types[dimension]
                else:
                    self.unused[f"the dimension {dimension} of {name}"] += 1

    def read_slots(self) -> None:
        """Declares the slots that a user's message fills."""
        domain, slot_names = self.domain, self.domain.slot_names
        for name, mappings in self.mappings.items():
            if slot := self._declare_filled_slot(name, mappings):
                slot_names[name] = slot
        for group in [*self.forms.values(), self.collected_slots]:
            # Two slots of a form that one entity fills differ only by their question, so each keeps its name.
            counts = Counter(slot_names[name] for name in group if name in slot_names)
            for name in [name for name in self.mappings if name in group and counts[slot_names.get(name, "")] > 1]:
                domain.declare_slot(name, domain.entity_by_slot.get(slot_names[name]))
                slot_names[name] = name
        initial_values: dict[str, list[list[str]]] = {}
        for name, slot in slot_names.items():
            if name in self.slots:
                _apply_slot_type(domain.declare_slot(slot), self.slots[name])
                initial_values.setdefault(slot, []).append(self._get_initial_value(name))
        for slot, (first, *others) in initial_values.items():
            if first and all(other == first for other in others):
                domain.schema.slots[slot].default = first if domain.schema.slots[slot].multiple else first[0]

    def _declare_filled_slot(self, name: str, mappings: list[Node]) -> str | None:
        """Returns our name for the Rasa slot `name`, or None if only intents or actions fill it."""
        types = {mapping["type"].as_text() for mapping in mappings}
        sources = [
            (mapping["entity"].as_text(), mapping["role"].as_text())
            for mapping in mappings
            if "entity" in mapping and mapping["type"].as_text() in ("from_entity", "")
        ]
        if sources:
            entity, role = next((source for source in sources if source[0] == name), sources[0])
            self.domain.declare_slot(slot := f"{entity}.{role}" if role else entity, entity)
            return slot
        # In CALM, a slot with no mapping is filled `from_llm`.
        if name in self.domain.entity_by_slot or "from_llm" in types or (name in self.collected_slots and not types):
            self.domain.declare_slot(name)
            return name
        if "from_text" in types and "from_intent" not in types:
            self.domain.declare_slot(name).type = "text"
            return name
        return None

    def _get_initial_value(self, name: str) -> list[str]:
        if name not in self.slots:
            return []
        items = [item for item in self.slots[name]["initial_value"].as_list() if item and isinstance(item.value, str)]
        is_boolean = self.slots[name]["type"].as_text() == "bool"
        return [item.as_text().lower() if is_boolean else item.as_text() for item in items]

    def read_forms(self) -> None:
        slot_names = self.domain.slot_names
        unfilled = [name for form in self.forms.values() for name in form if name not in slot_names]
        self.unused.update("slots of forms that no words fill" for _ in unfilled)
        self.unused.update("slots of flows that no words fill" for _ in self.collected_slots - slot_names.keys())
        mappings = (mapping for mappings in self.mappings.values() for mapping in mappings)
        reply_intents = {
            intent
            for mapping in mappings
            if mapping["type"].as_text() == "from_intent" and str(mapping["value"].value).lower() in ("true", "false")
            for intent in mapping["intent"].as_texts()
        }
        for intent, usage in find_form_usage(self.documents, self.forms, reply_intents).items():
            self.domain.schema.intents[intent] = self._build_intent(intent, usage)

    def _build_intent(self, intent: str, usage: FormUsage) -> IntentSpec:
        """Requires the slots that every path of `usage` asks for. The other slots of its forms are optional."""
        slot_names = self.domain.slot_names
        names = [name for form in usage.forms for name in self.forms[form] if name in slot_names]
        asked = [
            [
                slot_names[name]
                for form in path
                for name in self.forms[form]
                if name in names and not self._get_initial_value(name)
            ]
            for path in usage.paths
        ]
        required = [slot for slots in asked[:1] for slot in slots if all(slot in other for other in asked)]
        extra = [name for form in usage.forms for name in slot_names if f"utter_ask_{form}_{name}" in self.responses]
        optional = [slot_names[name] for name in [*names, *extra] if slot_names[name] not in required]
        sets = {
            slot_names[name]: mapping["value"].as_text()
            for name in names
            for mapping in reversed(self.mappings[name])
            if _is_triggered(mapping, intent, usage.forms)
        }
        return IntentSpec(None, list(dict.fromkeys(required)), list(dict.fromkeys(optional)), sets)

    def read_questions(self) -> None:
        for rasa_name, slot in ({name: name for name in self.domain.schema.slots} | self.domain.slot_names).items():
            actions = [f"utter_ask_{rasa_name}", *(f"utter_ask_{form}_{rasa_name}" for form in self.forms)]
            actions = [action for action in actions if action in self.responses]
            questions = [text for action in actions for text in self.domain.responses[action]]
            self.domain.declare_slot(slot).ask += [
                text for text in questions if not _PLACEHOLDER.search(text)
            ] or questions
            for variant in (variant for action in actions for variant in self.responses[action].as_list()):
                for button in (item for item in variant["buttons"].as_list() if "title" in item and "payload" in item):
                    if value := _find_payload_value(button["payload"].as_text(), rasa_name, slot):
                        self.domain.buttons.setdefault(slot, {})[button["title"].as_text()] = value


def _list_form_slots(form: Node) -> dict[str, Node]:
    """Returns a form's slots with their Rasa 2 mappings. Early Rasa 2 has no key `required_slots`."""
    slots = form.unwrap("required_slots").as_named_nodes()
    return {name: mappings for name, mappings in slots.items() if name not in ("ignored_intents", "type")}


def _apply_slot_type(spec: SlotSpec, slot: Node) -> None:
    match slot["type"].as_text():
        case "list":
            spec.multiple = True
        case "float":
            spec.type = spec.type or "number"
        case "bool" if spec.type is None:
            spec.choices, spec.json_type = build_typed_slot("boolean").choices, "boolean"
        case "categorical":
            values = [item.as_text() for item in slot["values"].as_list() if item]
            spec.choices |= {value: [] for value in values if value not in ("", "__other__")}


def _is_triggered(mapping: Node, intent: str, forms: list[str]) -> bool:
    """Returns whether `mapping` sets its slot when `intent` starts one of `forms`."""
    if mapping["type"].as_text() != "from_trigger_intent" or not mapping["value"]:
        return False
    loops = [condition["active_loop"].as_text() for condition in mapping["conditions"].as_list()]
    return (
        intent in (mapping["intent"].as_texts() or [intent])
        and intent not in mapping["not_intent"].as_texts()
        and (not loops or any(loop in forms for loop in loops))
    )


def _find_payload_value(payload: str, *names: str) -> str | None:
    """Returns the value of one of `names` in `/inform{"priority": "low"}` or `/SetSlots(priority=low)`."""
    return next((value.strip() for name, value in _PAYLOAD_ASSIGNMENT.findall(payload) if name in names), None)
