"""Turns the domains of a flat state, whose slots are named like `hotel-area`, into the tracker's tasks.

The network reads one task's slots at a time, and learns when the task changes. Among the slots of all domains at once,
it could not tell which date an answer belongs to.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ...data.annotations import Conversations, Label, Labels, Messages, chain_messages
from ...remote_code.domain_schema import DomainSchema, IntentSpec
from ...remote_code.tracker_domain import ExampleLine
from ...remote_code.tracker_schema import split_identifier
from ...remote_code.tracker_text import TokenizedMessage

MIN_SLOT_COUNT = 11  # a smaller state is one task
MIN_MEAN_DOMAIN_SIZE = 3  # slots
MAX_EXAMPLE_COUNT = 40  # requests per domain
MIN_ACCUMULATING_SHARE = 0.02  # of states, which hold the slots of more than one task


def group_slots_by_domain(slots: Iterable[str]) -> dict[str, list[str]]:
    """Returns the slots by the first word of their names, or nothing if those words are not domains."""
    domains = defaultdict(list)
    for slot in slots:
        domains[split_identifier(slot).partition(" ")[0]].append(slot)
    slot_count = sum(map(len, domains.values()))
    is_grouped = len(domains) > 1 and slot_count >= max(MIN_SLOT_COUNT, MIN_MEAN_DOMAIN_SIZE * len(domains))
    return dict(domains) if is_grouped else {}


def _find_requests(
    messages: Messages, domains: dict[str, list[str]], encode: Callable[[str], TokenizedMessage]
) -> Iterator[tuple[int, str]]:
    """Yields the index of each message that starts a domain, and that domain.

    A request such as "I need a hotel" changes no slot. Of the messages since the last change, it is the one that is
    most similar to the domain's name.
    """
    previous: Labels = {}
    current, candidates = None, []
    for index, message in enumerate(messages):
        if message.role != "user" or (state := message.state) is None:
            continue
        candidates.append(index)
        counts = {
            name: sum(slot in state and slot not in previous for slot in slots) for name, slots in domains.items()
        }
        edited = [name for name, slots in domains.items() if any(state.get(key) != previous.get(key) for key in slots)]
        if edited:
            domain = max(edited, key=lambda name: (counts[name], name != current))
            if domain != current:
                vector = encode(domain).sentence_vector
                yield max(candidates, key=lambda row: encode(messages[row].content).sentence_vector @ vector), domain
            current, candidates = domain, []
        previous = state


def add_domain_tasks(
    schema: DomainSchema, conversations: Conversations, encode: Callable[[str], TokenizedMessage]
) -> tuple[DomainSchema, Conversations, list[ExampleLine]]:
    """Returns the schema with a task per domain, the conversations with those as intents, and example requests.

    Nothing changes if the schema has intents, or if its slots form no domains.
    """
    if schema.intents or not conversations or not (domains := group_slots_by_domain(schema.slots)):
        return schema, conversations, []
    labelled, examples = [], defaultdict[str, dict[str, None]](dict)  # each domain's distinct requests
    for conversation in conversations:
        messages = list(conversation.messages)
        for index, domain in list(_find_requests(messages, domains, encode)):
            messages[index] = replace(messages[index], classes=messages[index].classes | {"intent": Label((domain,))})
            examples[domain][messages[index].content] = None
        labelled.append(replace(conversation, messages=messages))
    lines = [ExampleLine(text, name) for name, texts in examples.items() for text in list(texts)[:MAX_EXAMPLE_COUNT]]
    intents = {name: IntentSpec(optional=slots) for name, slots in domains.items()}
    return replace(schema, intents=intents), labelled, lines


def accumulates_state(schema: DomainSchema, conversations: Conversations) -> bool:
    """Returns whether the labelled states keep a task's values after another task has started."""
    tasks = [{*intent.required, *intent.optional, *intent.sets} for intent in schema.intents.values()]
    states = [message.state for message in chain_messages(conversations) if message.state]
    count = sum(not any(state.keys() <= slots for slots in tasks) for state in states)
    return count > MIN_ACCUMULATING_SHARE * len(states)
