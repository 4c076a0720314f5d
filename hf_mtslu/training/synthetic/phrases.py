"""Samples slot values and composes the labelled phrases that mention them."""

import re
from functools import cache, partial
from random import Random
from typing import NamedTuple

from ..tracker.labels import Operation
from .markup import LABEL_START, inflect_nouns, lowercase_initial, mark_label
from .services import INTEGER_KINDS, RECORD_KINDS, Intent, Slot
from .templates import expand_template, load_rules


class Value(NamedTuple):
    """A value as it is written, and its canonical form."""

    text: str
    canonical: str


@cache
def _find_placeholders(template: str) -> list[str]:
    return re.findall(r"\{(\w+)\}", template)


class PhraseWriter:
    """Writes phrases in the markup of `mark_label`. Every method draws from `rng`."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def flip_coin(self, probability: float) -> bool:
        """Returns True with the given probability."""
        return self.rng.random() < probability

    def expand(self, template: str, value: str = "", slot: Slot | None = None, **arguments: str) -> str:
        """Expands `template`, with `{noun}` bound to a noun for `slot`."""
        if slot is None:
            return expand_template(template, self.rng, value, **arguments)
        noun = self.rng.choice(slot.nouns)
        text = expand_template(template, self.rng, value, **arguments, noun=noun)
        is_plural = noun.endswith("s") and not noun.endswith(("ss", "us")) and " of " not in noun
        return text.replace(f"{noun} is ", f"{noun} are ") if is_plural else text

    def join_items(self, items: list[str], conjunction: str = "and") -> str:
        """Joins `items` as an English list."""
        if len(items) == 1:
            return items[0]
        separator = self.rng.choice([", ", ", ", ", ", f" {conjunction} "])
        last_separator = self.rng.choice([f" {conjunction} "] * 4 + [f", {conjunction} ", separator])
        return separator.join(items[:-1]) + last_separator + items[-1]

    def format_integer(self, number: int) -> Value:
        """Writes `number` in digits, or sometimes in words."""
        words = load_rules()["number_words"][0].split("|")
        return Value(words[number] if number < len(words) and self.flip_coin(0.45) else str(number), str(number))

    def _sample_code(self, slot: Slot, is_formal: bool) -> Value:
        classes = {"9": "0123456789", "@": "ABCDEFGHJKLMNPQRSTUVWXYZ"}
        code = "".join(self.rng.choice(classes.get(character, character)) for character in slot.pool)
        if is_formal or self.flip_coin(0.6):
            return Value(code, code)
        compact, words = code.replace("-", ""), load_rules()["number_words"][0].replace("zero", "oh", 1).split("|")
        words[0] = self.rng.choice(["zero", "oh"])
        spoken = " ".join(words[int(character)] if character.isdigit() else character for character in compact)
        grouped = " ".join(re.findall(r"[A-Z]+|\d{1,4}", code))
        return Value(self.rng.choice([code.lower(), compact, " ".join(compact), grouped, spoken, spoken.lower()]), code)

    def sample_value(self, slot: Slot, is_formal: bool = False) -> Value:
        """Returns a value of `slot`. `is_formal` selects the forms that an assistant would write."""
        if slot.spec.choices:
            choice = self.rng.choice(list(slot.spec.choices))
            synonyms = slot.spec.choices[choice]
            use_synonym = synonyms and not is_formal and self.flip_coin(0.35)
            return Value(self.rng.choice(synonyms) if use_synonym else choice.replace("_", " "), choice)
        if slot.kind in INTEGER_KINDS:
            low, high = map(int, slot.pool.split("-"))
            number = low + int((high - low + 1) * self.rng.random() ** 1.6)
            return Value(str(number), str(number)) if is_formal else self.format_integer(number)
        if slot.kind == "code":
            return self._sample_code(slot, is_formal)
        use_formal_pool = is_formal and slot.pool == f"<{slot.kind}>"
        text = self.expand((use_formal_pool and slot.find_rule("formal")) or slot.pool)
        return Value(text, text)

    def sample_distinct(self, slot: Slot, count: int, excluded: list[Value], is_formal: bool = False) -> list[Value]:
        """Returns up to `count` values whose canonical forms differ from each other and from `excluded`."""
        seen, values = {value.canonical for value in excluded}, []
        for _ in range(count * 8):
            if (value := self.sample_value(slot, is_formal)).canonical not in seen:
                seen.add(value.canonical)
                values.append(value)
            if len(values) == count:
                break
        return values

    def mark_value(self, slot: Slot, value: Value, operation: Operation = "set", item_index: int = 0) -> str:
        """Returns the labelled text of `value`."""
        return mark_label(value.text, slot.name, operation, value.canonical, item_index)

    def write_record(self, slot: Slot, item_index: int) -> str:
        """Returns one new record of `slot`, from one of its record templates."""
        fields, is_singular = {}, True
        for name, field in slot.fields.items():
            value = self.sample_value(field)
            if field.kind == "count":
                is_singular = value.canonical == "1"
                value = Value("a", "1") if is_singular and self.flip_coin(0.7) else value
            fields[name] = self.mark_value(field, value, "add", item_index)
        text = inflect_nouns(expand_template(slot.carriers, self.rng, **fields), is_singular)
        text = re.sub("\x02a(?=\x03 (?:x|at) )", "\x021", text)
        return re.sub("\x02a(?=\x03 (?:\x01[^\x03]*\x02)?[aeio][^\x02]*(?:\x03|$))", "\x02an", text)

    def write_value(self, slot: Slot) -> str:
        """Returns a new labelled value of `slot`, or several for a list, without carrier words."""
        if slot.kind in RECORD_KINDS:
            return self.join_items(
                [self.write_record(slot, index) for index in range(self.rng.choice([1, 1, 2, 2, 3]))]
            )
        if slot.spec.multiple:
            values = self.sample_distinct(slot, self.rng.choice([1, 2, 2, 3, 3, 4]), [])
            values += values[:1] if len(values) > 1 and self.flip_coin(0.04) else []
            return self.join_items([self.mark_value(slot, value, "add") for value in values])
        return self.mark_value(slot, self.sample_value(slot))

    def write_party(self, slot: Slot) -> str:
        """Returns a description of a group of people, labelled with its implicit size."""
        size = self.rng.choice([1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9])
        rule = f"<party_of_{size}>" if size <= 3 or (size < 6 and self.flip_coin(0.5)) else "<party_of_many>"
        others, rest = (self.format_integer(max(size - known, 0)).text for known in (1, 2))
        return self.expand(rule, others=others, rest=rest) + mark_label("", slot.name, "set", str(size))

    def write_phrase(self, slot: Slot, value: Value | None = None) -> str:
        """Returns a value with carrier words that identify `slot`. Only a modifier starts in lower case."""
        if slot.kind == "boolean":
            choice = (value or self.sample_value(slot)).canonical
            text = self.expand(slot.carriers if choice in ("yes", "true") else slot.negative_carriers)
            return mark_label(lowercase_initial(text), slot.name, "set", choice)
        if slot.kind == "people" and value is None and self.flip_coin(0.35):
            return self.expand("<party_carrier>", self.write_party(slot))
        if slot.kind in RECORD_KINDS:
            return self.expand("<records_carrier>", self.write_value(slot))
        text = self.write_value(slot) if value is None else self.mark_value(slot, value)
        template = slot.carriers if slot.carriers and self.flip_coin(0.85) else "<named_carrier>"
        if "\x02set\x020\x020\x02" in text and slot.nouns[0].endswith(("s", "children")) and self.flip_coin(0.7):
            template, text = "<zero_carrier>", mark_label("", slot.name, "set", "0")
        return inflect_nouns(self.expand(template, text, slot), is_singular="\x02set\x021\x02" in text)

    def attach_phrases(self, head: str, slots: list[Slot]) -> str:
        """Appends a phrase for each of `slots` to `head`, with free text last."""
        ordered = sorted(slots, key=lambda slot: slot.spec.type == "text")
        return self.join_clauses([head, *(self.write_phrase(slot) for slot in ordered)])

    def join_clauses(self, clauses: list[str]) -> str:
        """Joins `clauses` with random connectives."""
        text = clauses[0]
        for clause in clauses[1:]:
            connective = (
                self.rng.choice([" ", " ", " And "]) if text[-1] in "?.!" else self.expand("<connective>") + " "
            )
            if connective[0].isalpha() or connective[0] == "-":
                connective = " " + connective
            text += connective + lowercase_initial(clause)
        return text

    def write_request(self, intent: Intent, slots: list[Slot]) -> str:
        """Returns a request for `intent` that gives a value for each of `slots`."""
        keys = {key for key, slot in intent.slots.items() if slot in slots}
        usable = [
            template
            for template in intent.request_templates
            if "{" in template and keys >= set(_find_placeholders(template))
        ]
        template = self.rng.choice(usable if usable and self.flip_coin(0.6) else intent.plain_templates)
        embedded = {key: intent.slots[key] for key in _find_placeholders(template)}
        remaining = self.rng.sample(slots, len(slots))
        remaining = [slot for slot in remaining if slot not in embedded.values()]
        values = {key: partial(self.write_value, slot) for key, slot in embedded.items()}
        head = expand_template(template, self.rng, "", **values)
        head = inflect_nouns(head, is_singular="\x02set\x021\x02" in head)
        if not head[0].islower():
            return self.attach_phrases(head, remaining)
        leading = [self.write_phrase(remaining.pop())] if remaining and self.flip_coin(0.12) else []
        clauses = [remaining.pop() for _ in range(len(remaining)) if self.flip_coin(0.15)]
        phrases = [self.write_phrase(slot) for slot in sorted(remaining, key=lambda slot: slot.spec.type == "text")]
        head = " ".join([head, *(phrase for phrase in phrases if phrase[0].islower())])
        request = self.expand("<noun_request>" if head.startswith(("a ", "an ")) else "<verb_request>", head)
        if leading:
            is_clause = leading[0][0] == LABEL_START or leading[0][0].isupper()
            request = leading[0] + (". " if is_clause else ", ") + lowercase_initial(request)
        return self.attach_phrases(self.join_clauses([request, *(p for p in phrases if not p[0].islower())]), clauses)
