"""User moves that request tasks or write no slot. A move returns None if it does not apply to the state."""

from .answers import write_dontcare, write_unresolved
from .markup import lowercase_initial, mark_label, parse_markup
from .services import Intent, Slot, extract_stems, load_services
from .state import Conversation, Turn, is_scalar


def _choose_intent(chat: Conversation, excluded: Intent | None) -> Intent | None:
    intents = [intent for intent in chat.service.intents if intent is not excluded]
    return chat.rng.choices(intents, [4 if intent.slots else 1 for intent in intents])[0] if intents else None


def _sample_slots(chat: Conversation, intent: Intent, rate: float) -> list[Slot]:
    """Returns each unfilled slot of `intent` with probability `rate`, which is lower for optional slots."""
    unfilled = [s for s in intent.slots.values() if not (s in chat.values or s in chat.lists or s in chat.records)]
    return [slot for slot in unfilled if chat.flip_coin(rate if slot in intent.required else rate * 0.7)]


def request_task(chat: Conversation, rate: float | None = None) -> Turn | None:
    """Requests a task other than the active one. `rate` is the probability that a slot is given."""
    if (intent := _choose_intent(chat, chat.intent)) is None:
        return None
    slots = _sample_slots(chat, intent, chat.rng.choice([0, 0.25, 0.5, 0.7, 1]) if rate is None else rate)
    reusable = [
        s for s in intent.slots.values() if s in chat.earlier_values and s not in slots and s not in chat.values
    ]
    clauses = [chat.write_request(intent, slots)]
    if reusable and chat.flip_coin(0.35) and (slot := chat.rng.choice(reusable)).kind != "boolean":
        label = mark_label("", slot.name, "copy", chat.earlier_values[slot].canonical)
        clauses.append(chat.expand("<copy_in_request>", slot=slot) + label)
    elif chat.flip_coin(0.25) and (omitted := [s for s in _sample_slots(chat, intent, 1) if s not in slots]):
        write_clause = chat.rng.choice([write_dontcare, write_unresolved, write_unresolved])
        clauses += filter(None, [write_clause(chat, chat.rng.choice(omitted), True)])
    if chat.flip_coin(0.1):
        clauses.insert(chat.rng.choice([0, len(clauses)]), chat.expand("<aside>"))
    rule = "<switch_task>" if chat.intent else "<next_task>" if chat.context == "idle" else "<first_task>"
    return Turn(chat.expand(rule, lowercase_initial(chat.join_clauses(clauses))), intents=(intent,))


def request_with_repair(chat: Conversation) -> Turn | None:
    """Requests a task, and corrects its last value in the same message."""
    intent = _choose_intent(chat, None)
    slots = [s for s in intent.slots.values() if is_scalar(s) and s.carriers and s.kind != "boolean"] if intent else []
    if intent is None or not slots or (slot := chat.rng.choice(slots)).spec.type == "text":
        return None
    if len(values := chat.sample_distinct(slot, 2, [])) < 2:
        return None
    request = chat.write_request(intent, [other for other in _sample_slots(chat, intent, 0.4) if other is not slot])
    repair = chat.expand("<inline_repair>", chat.mark_value(slot, values[0]), old=values[1].text)
    phrase = chat.expand(slot.carriers, repair, slot).replace("~s", "s")
    return Turn(chat.join_clauses([request, phrase]), "correct", (intent,))


def request_two_tasks(chat: Conversation) -> Turn | None:
    """Requests two tasks in one message. Only slots that the tasks do not share are given."""
    first = _choose_intent(chat, None)
    if first is None or (second := _choose_intent(chat, first)) is None:
        return None
    requests = [
        chat.write_request(intent, [s for s in _sample_slots(chat, intent, 0.4) if s not in other.slots.values()])
        for intent, other in ((first, second), (second, first))
    ]
    text = chat.expand("<two_tasks>", requests[0], other=lowercase_initial(requests[1]))
    return Turn(text, intents=(first, second))


def resume_task(chat: Conversation) -> Turn | None:
    """Returns to a suspended task."""
    if not chat.pending_intents or not (intent := chat.pending_intents[-1]).verb_phrases:
        return None
    text = chat.expand("<resume_task>", chat.expand(chat.rng.choice(intent.verb_phrases)))
    return Turn(chat.attach_phrases(text, _sample_slots(chat, intent, 0.2)), intents=(intent,))


def negate_request(chat: Conversation) -> Turn | None:
    """Names a task that the user does not want, and sometimes requests another."""
    unwanted = _choose_intent(chat, chat.intent)
    if unwanted is None or not unwanted.verb_phrases or not unwanted.slots or unwanted in chat.pending_intents:
        return None
    text = chat.expand("<negated_request>", chat.expand(chat.rng.choice(unwanted.verb_phrases)))
    if chat.intent is None and chat.flip_coin(0.6) and (intent := _choose_intent(chat, unwanted)):
        request = chat.write_request(intent, _sample_slots(chat, intent, 0.3))
        return Turn(f"{text}, {lowercase_initial(request)}", intents=(intent,))
    return Turn(text, "digress", reply_rule="acknowledge")


def request_foreign_task(chat: Conversation) -> Turn | None:
    """Requests a task of another service that shares no word stem with this one."""
    intent = chat.rng.choice(chat.rng.choice(load_services()).intents)
    stems = extract_stems(" ".join([intent.name.replace("_", " "), *intent.verb_phrases]))
    if len(stems & chat.service.vocabulary) > 0 or not stems:
        return None
    slots = [slot for slot in intent.required if chat.flip_coin(0.35)]
    return Turn(parse_markup(chat.write_request(intent, slots))[0], "digress", reply_rule="reply_out_of_scope")


def cancel_task(chat: Conversation) -> Turn | None:
    """Abandons the active task."""
    if chat.intent and chat.intent.verb_phrases and chat.context != "text" and chat.flip_coin(0.3):
        return Turn(chat.expand("<cancel_named>", chat.expand(chat.rng.choice(chat.intent.verb_phrases))), "cancel")
    return Turn(chat.expand("<cancel>"), "cancel")


def ask_about_value(chat: Conversation) -> Turn | None:
    """Asks about a hypothetical or offered value, which is not labelled."""
    if not (slots := chat.asked_slots or chat.list_slots()):
        return None
    slot = chat.rng.choice(slots)
    if slot.kind in ("boolean", "records", "parallel") or slot.spec.type in ("text", "name", "email", "phone"):
        return Turn(chat.expand("<ask_about_slot>", slot=slot), "ask", reply_rule="reply_question")
    value = chat.rng.choice(chat.offers)[slot] if chat.context == "offer" else chat.sample_value(slot)
    rule = slot.find_rule("question") if chat.flip_coin(0.5) else None
    rule = rule or chat.rng.choice(["<ask_about_value>", "<ask_about_value>", "<ask_about_slot>"])
    return Turn(chat.expand(rule, value.text, slot), "ask", reply_rule="reply_question")


def ask_current_value(chat: Conversation) -> Turn | None:
    """Asks what a slot currently holds."""
    if not (filled := chat.list_filled_slots()):
        return None
    slot, value = chat.rng.choice(filled)
    is_quotable = slot.kind != "boolean" and slot.spec.type != "text" and chat.flip_coin(0.25)
    text = chat.expand("<ask_if_value>" if is_quotable else "<ask_current_value>", value.text, slot)
    return Turn(text, "ask", requests=(slot.name,), reply_rule="reply_current_value")
