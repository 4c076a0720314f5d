"""User moves that change existing values. A move returns None if it does not apply to the state."""

from .markup import inflect_nouns, lowercase_initial, mark_label
from .phrases import Value
from .services import Slot
from .state import Conversation, Turn


def _choose_filled_slot(chat: Conversation) -> tuple[Slot, Value] | None:
    filled = chat.list_filled_slots()
    return chat.rng.choice(filled) if filled else None


def _may_omit_name(chat: Conversation, slot: Slot) -> bool:
    """Returns whether a correction of `slot` is unambiguous without naming the slot."""
    previous = chat.messages[-1]
    is_latest = previous.role == "user" and [label.slot for label in previous.slots] == [slot.name]
    if slot.spec.type == "number" and chat.context == "asked":
        return False
    return is_latest or chat.is_identifiable(slot)


def _build_correction(chat: Conversation, text: str) -> Turn:
    """Adds an opener to `text` that suits the context."""
    rule = "<verify_correction>" if chat.context == "verify" else "<correction>"
    return Turn(chat.expand(rule, lowercase_initial(text)), "correct")


def correct_value(chat: Conversation) -> Turn | None:
    """Replaces a value, and sometimes also answers the pending question."""
    slot, old = _choose_filled_slot(chat) or (None, None)
    if slot is None or old is None or not (values := chat.sample_distinct(slot, 1, [old])):
        return None
    marked = chat.mark_value(slot, values[0])
    if slot.kind == "boolean" or chat.flip_coin(0.2):
        text = chat.write_phrase(slot, values[0])
    elif slot.spec.type != "text" and chat.flip_coin(0.25):
        text = chat.expand("<contrast>", marked, slot, old=old.text)
    elif slot.spec.type != "text" and _may_omit_name(chat, slot) and chat.flip_coin(0.7):
        if chat.context in ("verify", "change") and chat.flip_coin(0.25):
            return Turn(marked, "correct")
        text = chat.expand("<unnamed_change>", marked)
    else:
        text = chat.expand("<named_change>", marked, slot)
    if chat.context == "asked" and slot.spec.type != "text" and chat.flip_coin(0.2):
        text = chat.attach_phrases(text, chat.asked_slots[:1])
    return _build_correction(chat, text)


def clear_value(chat: Conversation) -> Turn | None:
    """Withdraws or rejects a value without a replacement."""
    slot, old = _choose_filled_slot(chat) or (None, None)
    if slot is None or old is None or slot.kind == "boolean":
        return None
    rule = "<reject_value>" if slot.spec.type != "text" and chat.flip_coin(0.3) else "<clear_slot>"
    if chat.context == "change" and chat.flip_coin(0.5):
        return Turn(chat.expand("<name_slot>", slot=slot) + mark_label("", slot.name, "clear"), "correct")
    return _build_correction(chat, chat.expand(rule, old.text, slot) + mark_label("", slot.name, "clear"))


def shift_value(chat: Conversation) -> Turn | None:
    """Changes a time, date, count or amount by a relative amount."""
    kinds = ("time", "date", "count", "people", "money", "duration")
    candidates = [(slot, value) for slot, value in chat.list_filled_slots() if slot.kind in kinds]
    if not candidates:
        return None
    slot, old = chat.rng.choice(candidates)
    is_increase, kind = chat.flip_coin(0.55), slot.kind
    if slot.spec.type == "number":
        number = chat.rng.choice([1, 1, 2, 2, 3, 4, 5, 10])
        is_increase = is_increase or number >= int(old.canonical)
        text, canonical = chat.format_integer(number)
    else:
        text, canonical = chat.expand(f"<{kind}_amount>"), ""
        if kind == "duration":
            is_long = any(unit in old.text for unit in ("day", "week", "month", "year", "night"))
            text = chat.expand("<date_amount>" if is_long else "<time_amount>")
    marked = mark_label(text, slot.name, "increase" if is_increase else "decrease", canonical)
    direction = "increase" if is_increase else "decrease"
    if not _may_omit_name(chat, slot) or chat.flip_coin(0.2):
        kind = "named_moment" if kind in ("time", "date") else "named_amount"
    elif kind in ("time", "date"):
        kind = "moment"
    return _build_correction(chat, inflect_nouns(chat.expand(f"<{kind}_{direction}>", marked, slot), canonical == "1"))


def edit_list(chat: Conversation) -> Turn | None:
    """Adds to, removes from, swaps within or replaces a list."""
    slots = [slot for slot in chat.list_slots() if chat.lists.get(slot)]
    if not slots:
        return None
    slot = chat.rng.choice(slots)
    elements = chat.lists[slot]
    new_values = chat.sample_distinct(slot, chat.rng.choice([1, 1, 2]), elements)
    edit = chat.rng.choice(["add", "add", "remove", "remove", "swap", "replace"]) if new_values else "remove"
    removed = chat.rng.sample(elements, 2 if len(elements) > 2 and chat.flip_coin(0.25) else 1)
    old = chat.join_items([chat.mark_value(slot, value, "remove") for value in removed])
    if edit == "replace":
        new_values = removed if len(elements) > 2 and chat.flip_coin(0.5) else new_values
        chat.lists[slot] = []
    new = [chat.mark_value(slot, value, "set" if edit == "replace" else "add") for value in new_values]
    text = chat.expand(f"<list_{edit}>", chat.join_items(new or [""]), slot, old=old)
    return Turn(text) if edit == "add" and chat.context != "verify" else _build_correction(chat, text)


def edit_records(chat: Conversation) -> Turn | None:
    """Adds a record, or removes or edits one that its first field identifies."""
    slots = [slot for slot in chat.list_slots() if chat.records.get(slot)]
    if not slots:
        return None
    slot = chat.rng.choice(slots)
    (key_name, key_field), *fields = slot.fields.items()
    record = chat.rng.choice(chat.records[slot])
    key_count = sum(other[key_name].canonical == record[key_name].canonical for other in chat.records[slot])
    if slot.kind == "parallel" or key_count > 1 or chat.flip_coin(0.3):
        text = chat.expand("<list_add>", chat.write_record(slot, 0), slot)
        return _build_correction(chat, text) if chat.context == "verify" else Turn(text)
    if chat.flip_coin(0.35):
        old = chat.mark_value(key_field, record[key_name], "remove")
        if chat.flip_coin(0.3):
            return _build_correction(chat, chat.expand("<list_swap>", chat.write_record(slot, 1), slot, old=old))
        return _build_correction(chat, chat.expand("<list_remove>", slot=slot, old=old))
    name, field = chat.rng.choice(fields)
    if not (values := chat.sample_distinct(field, 1, [record[name]] if name in record else [])):
        return None
    key = chat.mark_value(key_field, record[key_name], "select")
    rule = "<record_count_edit>" if field.kind == "count" else "<record_edit>"
    return _build_correction(chat, chat.expand(rule, chat.mark_value(field, values[0], "add"), field, key=key))
