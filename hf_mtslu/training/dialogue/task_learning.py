"""Learns which intents are tasks, which slots they have, and which labels stand for a user act."""

from collections import Counter, defaultdict
from typing import Any

from ...data.annotations import Conversations, Messages, chain_original_messages
from ...remote_code.dialogue_candidates import list_label_features
from ...remote_code.dialogue_cues import CANCEL_CATEGORIES, TokenizedText, build_phrase_table, detect_user_act
from ...remote_code.domain_schema import DomainSchema

_MIN_TASK_SHARE = 0.08  # of an intent's messages that have any value
_MIN_SLOT_SHARE = 0.003  # of a task's messages that have the slot
_MIN_ACT_SHARE = 0.5  # of a label's messages whose words show the act
_MAX_ACT_SAMPLE_SIZE = 200
# Of the messages after a conversation's first: the number with a span, and their share of those with an intent.
_MIN_CONTEXTUAL_SPAN_COUNT, _MIN_CONTEXTUAL_INTENT_SHARE = 500, 0.25
_ANSWER_INTENT = "inform"  # Rasa's convention


def learn_tasks(conversations: Conversations, declarations: DomainSchema, language: str) -> dict[str, Any]:
    """Returns the `dialogue` section of the value rules, without its state network."""
    user_messages = [message for message in chain_original_messages(conversations) if message.role == "user"]
    by_label: dict[str, Messages] = defaultdict(list)
    for message in user_messages:
        labels = {"act": message.classes["act"].to_json()} if "act" in message.classes else {}
        for label in [*(f"intent {intent}" for intent in message.intents), *list_label_features(labels, "act")]:
            by_label[label].append(message)
    forms = {name: slots for name, spec in declarations.intents.items() if (slots := spec.required + spec.optional)}
    tasks, acts = dict(forms), {}
    for label, messages in sorted(by_label.items()):
        head, _, name = label.partition(" ")
        is_form = head == "intent" and name in forms
        act = None if is_form else _infer_act(label, messages[:_MAX_ACT_SAMPLE_SIZE], language)
        slot_sets = [message.get_slot_names() for message in messages]
        has_values = sum(map(bool, slot_sets)) >= _MIN_TASK_SHARE * len(messages)
        if is_form or (head == "intent" and has_values and act != "answer"):
            counts = Counter(slot for slots in slot_sets for slot in slots)
            frequent = sorted(slot for slot, count in counts.items() if count >= _MIN_SLOT_SHARE * len(messages))
            tasks[name] = list(dict.fromkeys([*forms.get(name, ()), *frequent]))
        elif act:
            acts[label] = act
    later = [message for item in conversations if not item.is_synthetic for message in item.messages[1:]]
    intent_count, later_intent_count = (
        sum("intent" in item.classes for item in group) for group in (user_messages, later)
    )
    given = (message.get_slot_names().union(message.state or ()) for message in user_messages)
    return {
        "tasks": tasks,
        "given_by_user": sorted({*declarations.slots}.union(*given)),
        "moves": acts,
        "model_scores": True,
        "knows_dialogues": sum(bool(message.slots) for message in later) >= _MIN_CONTEXTUAL_SPAN_COUNT,
        "trusts_intents": later_intent_count > _MIN_CONTEXTUAL_INTENT_SHARE * intent_count > 0,
    }


def _infer_act(label: str, messages: Messages, language: str) -> str | None:
    """Returns `accept`, `decline`, `cancel` or `answer` if most `messages` of the label show that act."""
    if label.lower() == f"intent {_ANSWER_INTENT}":
        return "answer"
    counts = Counter[str | None]()
    for message in messages:
        text = TokenizedText(message.content, build_phrase_table(language))
        if spans := message.slots:
            is_bare = not text.list_content_outside((span.start, span.end) for span in spans)
            counts["answer" if is_bare and label.startswith("intent ") else None] += 1
        elif text.has_cue(*CANCEL_CATEGORIES):
            counts[None if text.content else "cancel"] += 1
        else:
            counts[detect_user_act(text)] += 1
    return next((act for act, count in counts.items() if act and count >= _MIN_ACT_SHARE * len(messages)), None)
