"""A banking model with keyword intents and a tagger that tags nothing, so that only the rule tracker finds slots."""

import numpy as np
from annotating import learn_value_rules

from hf_mtslu.remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from hf_mtslu.remote_code.label_config import LabelConfig
from hf_mtslu.remote_code.predictor import Predictor
from hf_mtslu.remote_code.tagger_processor import TaggerProcessor
from hf_mtslu.training.base import load_base_tokenizer
from hf_mtslu.training.dialogue.task_learning import learn_tasks

INTENTS = {
    "balance": IntentSpec(optional=["card"]),
    "pay": IntentSpec(required=["recipient", "amount"], optional=["day", "card"]),
    "block": IntentSpec(required=["card"]),
    "visit": IntentSpec(required=["city", "day", "hour"]),
    "atm": IntentSpec(required=["city"]),
    "order": IntentSpec(required=["items", "is_urgent"]),
    "complain": IntentSpec(required=["subject", "reason"], sets={"subject": "service"}),
    "trip": IntentSpec(required=["from_city", "to_city"]),
}
SLOTS = {
    "recipient": SlotSpec("name", ask=["Who is it for?"]),
    "amount": SlotSpec("money", ask=["How much?"]),
    "day": SlotSpec("date", ask=["Which day?"]),
    "hour": SlotSpec("time", ask=["At what time?"]),
    "card": SlotSpec(choices={"gold": ["premium card"], "basic": [], "thai": []}, ask=["Which card?"]),
    "city": SlotSpec("place", ask=["In which town?"]),
    "items": SlotSpec(choices={"cheques": [], "stamps": [], "pens": []}, multiple=True),
    "is_urgent": SlotSpec(choices={"yes": [], "no": []}, ask=["Is it urgent?"]),
    "subject": SlotSpec("text"),
    "reason": SlotSpec("text", ask=["What went wrong?"]),
    "from_city": SlotSpec("place", ask=["Where from?"]),
    "to_city": SlotSpec("place", ask=["Where to?"]),
}


class EmptyTagger:
    fingerprint, initial_state, pads = "00" * 16, (), False

    def step(self, tokens, state):
        tags = np.zeros((*tokens.shape[:2], 1 + 2 * len(SLOTS)), np.float32)
        tags[:, :, 0] = 1
        return {"slots": tags}, []


def decode_by_keyword(arrays, turns, options):
    for result in (turn.result for turn in turns if turn.role == "user"):
        intent = next((name for name in INTENTS if name in result["content"].lower().split()), None)
        result |= {
            "intent": intent or "balance",
            "slots": [],
            "values": {},
            "scores": {"intent": 0.99 if intent else 0.3},
        }
        result |= {"out_of_scope": not intent, "out_of_scope_score": float(not intent)}


def create_bank(language="en", **slot_overrides):
    declared = DomainSchema(language, INTENTS, SLOTS | slot_overrides)
    rules = learn_value_rules([], declared, language) | {"dialogue": learn_tasks([], declared, language)}
    roles = {label: ["user"] for label in ("intent", "slots", "values")}
    labels = {"intent": sorted(INTENTS), "slots": sorted(SLOTS)}
    schema = LabelConfig(language=language, labels=labels, roles=roles, reads_history=False, scope_threshold=0.5)
    processor = TaggerProcessor(schema, load_base_tokenizer(), rules, EmptyTagger())
    processor._decode = decode_by_keyword
    return Predictor(processor)
