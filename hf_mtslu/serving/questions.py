"""The question that requests a slot's value: one from the schema, or one worded from the slot's description or name."""

import re
from collections import defaultdict

from ..remote_code.domain_schema import DomainSchema, SlotSpec

_MAX_DESCRIPTION_LENGTH, _MAX_PHRASE_WORDS, _MAX_LISTED_CHOICES = 300, 12, 5
_CLAUSE_END = re.compile(r"[.,;:](?:\s|$)|[(\[\n]|\s(?:-|–|—|e\.g|i\.e|such as|for example)\W")
_ARTICLES = ("the", "a", "an", "your")
_INTERROGATIVES = ("whether", "if", "where", "when", "what", "which", "who", "how")


def get_slot_spec(domain: DomainSchema, task: str | None, name: str) -> SlotSpec:
    """Returns the specification of the slot `name`, which may be a field of an item, as `pizzas.size` is."""
    slot, _, field = name.partition(".")
    return domain.get_slot(task, slot).items.get(field) or domain.get_slot(task, name)


def list_questions(domain: DomainSchema, task: str | None, name: str) -> list[str]:
    """Returns the slot's declared questions that have no template variable, or else one generated question."""
    spec = get_slot_spec(domain, task, name)
    return [question for question in spec.ask if "{" not in question] or [_generate_question(name, spec)]


def index_questions(domain: DomainSchema) -> dict[str, str]:
    """Maps the first question of each required slot or field to its name, unless several names share the question."""
    names_by_question = defaultdict(set)
    for task, intent in domain.intents.items():
        for slot in intent.required:
            for name in (slot, *(f"{slot}.{field}" for field in domain.get_slot(task, slot).required)):
                names_by_question[list_questions(domain, task, name)[0]].add(name)
    return {question: names.pop() for question, names in names_by_question.items() if len(names) == 1}


def _generate_question(name: str, spec: SlotSpec) -> str:
    description = (spec.description or "").strip()
    if description.endswith("?") and len(description) <= _MAX_DESCRIPTION_LENGTH:
        return description
    words = _extract_phrase(description)
    if words and words[0] in _INTERROGATIVES:
        question = f"Can you tell me {' '.join(words)}"
    elif spec.json_type == "boolean":
        return f"{_humanize_name(name).capitalize()}: yes or no?"
    elif not words and (spec.multiple or spec.items):
        question = f"Which {_humanize_name(name)}"
    else:
        question = f"What is {' '.join(words) or 'the ' + _humanize_name(name)}"
    choices = [choice.replace("_", " ") for choice in spec.choices]
    if spec.json_type != "boolean" and 2 <= len(choices) <= _MAX_LISTED_CHOICES:
        question += f": {', '.join(choices[:-1])} or {choices[-1]}"
    return f"{question}?"


def _extract_phrase(description: str) -> list[str]:
    """Returns the words of the first clause, starting with a determiner or an interrogative. Empty if it is long."""
    clause = _CLAUSE_END.split(description[:_MAX_DESCRIPTION_LENGTH], maxsplit=1)[0]
    words = re.sub(r"\b(?:the )?user['’]s\b", "your", clause, flags=re.IGNORECASE).split()
    if len(words) > 2 and words[1] in (*_ARTICLES, "whether", "if"):  # a verb comes first: "Specifies the city"
        del words[0]
    if not 0 < len(words) <= _MAX_PHRASE_WORDS:
        return []
    first = words[0].lower() if words[0].istitle() else words[0]
    if first in (*_INTERROGATIVES, "your"):
        return [first, *words[1:]]
    return ["the", *words[1:]] if first in _ARTICLES else ["the", first, *words[1:]]


def _humanize_name(name: str) -> str:
    """Returns "party size" for `party_size` or `partySize`, and "size" for `pizzas.size`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name.rpartition(".")[2]).strip().lower()
