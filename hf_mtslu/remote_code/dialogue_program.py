"""Validates the keys that a program puts on its message: `asks`, `offers`, `sets` and `done`."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

from .errors import InputError
from .messages import Message

MAX_VALUE_LENGTH = 2000  # characters, of a whole list too
MAX_OFFER_COUNT = 20

SlotValue = str | list[str]


class SystemAction(NamedTuple):
    """A message's program keys. Each value is paired with the message's index, and None in `sets` clears a slot."""

    asks: list[str] | None
    offers: list[dict[str, tuple[SlotValue, int]]] | None
    sets: dict[str, tuple[SlotValue, int] | None]
    done: bool


def parse_system_action(
    message: Message, index: int, slots: Collection[str], requestable: Collection[str]
) -> SystemAction:
    """Returns the program keys of the message at `index`, or raises `InputError`. A null key counts as absent."""
    asks, offers, sets, done = (message.get(key) for key in ("asks", "offers", "sets", "done"))
    try:
        if not (done is None or isinstance(done, bool)):
            raise InputError(f'"done" must be true or false, not {done!r:.40}')
        if not (sets is None or isinstance(sets, dict)):
            raise InputError('"sets" must map slots to values or to null, as in {"card": "gold"}')
        changes = {
            _check_slot("sets", slot, slots): (
                None if value in (None, "", []) else (_parse_value("sets", slot, value), index)
            )
            for slot, value in (sets or {}).items()
        }
        return SystemAction(_parse_asks(asks, requestable), _parse_offers(offers, index, slots), changes, bool(done))
    except InputError as error:
        raise InputError(f"message {index + 1}: {error}") from None


def has_valid_length(value: SlotValue) -> bool:
    return 0 < (len(value) if isinstance(value, str) else sum(map(len, value))) <= MAX_VALUE_LENGTH


def _parse_asks(asks: object, slots: Collection[str]) -> list[str] | None:
    if asks is None:
        return None
    if not isinstance(asks, str | list | tuple):
        raise InputError('"asks" must be the name of a slot or a list of names, as in "card"')
    return list(dict.fromkeys(_check_slot("asks", slot, slots) for slot in ([asks] if isinstance(asks, str) else asks)))


def _parse_offers(offers: object, index: int, slots: Collection[str]) -> list[dict[str, tuple[SlotValue, int]]] | None:
    """Ignores keys that are not in `slots`, so that an offer can be a database row."""
    if offers is None:
        return None
    offers = [offers] if isinstance(offers, dict) else offers
    if not (isinstance(offers, list | tuple) and all(isinstance(offer, dict) for offer in offers)):
        raise InputError('"offers" must be a list with a dict for each alternative, as in [{"card": "gold"}]')
    if len(offers) > MAX_OFFER_COUNT:
        raise InputError(f'"offers" has {len(offers):,} alternatives, and the limit is {MAX_OFFER_COUNT}; offer fewer')
    for offer in offers:
        if offer and offer.keys().isdisjoint(slots):
            _check_slot("offers", next(iter(offer)), slots)
    return [
        {
            slot: (_parse_value("offers", slot, value), index)
            for slot, value in offer.items()
            if slot in slots and value is not None
        }
        for offer in offers
    ]


def _check_slot(key: str, slot: object, slots: Collection[str]) -> str:
    if isinstance(slot, str) and slot in slots:
        return slot
    matches = get_close_matches(str(slot)[:80], slots, 1)
    advice = f"did you mean {matches[0]!r}?" if matches else f"its slots are {', '.join(sorted(slots)[:20])}"
    raise InputError(f'"{key}" names {slot!r:.60}, which is no slot of this model; {advice}')


def _parse_value(key: str, slot: str, value: object) -> SlotValue:
    items = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(item, str | int | float) for item in items):
        raise InputError(f'in "{key}", the value of {slot!r} must be a text, a number or a list of those')
    texts = list(map(str, items))
    if not has_valid_length(texts):
        raise InputError(f'in "{key}", the value of {slot!r} must have from 1 to {MAX_VALUE_LENGTH:,} characters')
    return texts if items is value else texts[0]
