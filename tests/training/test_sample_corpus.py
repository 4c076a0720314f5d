import json
from collections import defaultdict
from pathlib import Path

from annotating import learn_value_rules

from hf_mtslu.data.annotations import (
    AnnotatedConversation,
)
from hf_mtslu.remote_code.domain_schema import DomainSchema
from hf_mtslu.remote_code.values_reader import ValueNormalizer
from hf_mtslu.training.categorical_slots import find_categorical_slots

SAMPLE = Path(__file__).parents[2] / "examples" / "data" / "conversations.jsonl"
CONVERSATIONS = [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]
USER_MESSAGES = [
    message for conversation in CONVERSATIONS for message in conversation["messages"] if message["role"] == "user"
]
RULES = learn_value_rules(CONVERSATIONS, DomainSchema())


def test_every_message_is_labelled():
    assert len({conversation["id"] for conversation in CONVERSATIONS}) == len(CONVERSATIONS) >= 90
    for conversation in CONVERSATIONS:
        assert 4 <= len(conversation["messages"]) <= 10
        assert all(message["topic"] for message in conversation["messages"])
    assert all({"intent", "act", "slots", "values", "timestamp"} <= message.keys() for message in USER_MESSAGES)


def test_spans_are_whole_words_that_give_their_values():
    reader = ValueNormalizer(RULES)
    for message in USER_MESSAGES:
        content, parsed, previous_end = message["content"], {}, 0
        for span in message["slots"]:
            start, end = span["start"], span["end"]
            assert previous_end <= start < end <= len(content)
            assert not content[start - 1 : start].isalnum() and not content[end : end + 1].isalnum()
            parsed[span["slot"]] = reader.normalize_or_keep(span["slot"], content[start:end], message["timestamp"])
            previous_end = end
        labelled = {name: value for name, value in message["values"].items() if name != "party_size"}
        assert parsed.keys() == labelled.keys()
        # A synonym that few conversations have is not stored.
        assert all(parsed[name] == value or name == "cuisine" for name, value in labelled.items())


def test_party_size_is_the_only_categorical_slot():
    conversations = list(map(AnnotatedConversation.from_dict, CONVERSATIONS))
    assert find_categorical_slots(conversations, RULES) == {"party_size": ["1", "2", "3", "4", "5", "6"]}


def test_short_answers_need_their_context():
    meanings = defaultdict(set)
    for message in USER_MESSAGES:
        meanings[message["content"]].add((message["intent"], *message["values"]))
    assert meanings["7 pm"] == {("BookTable", "time"), ("BookTaxi", "pickup_time")}
    assert len(meanings["Oslo"]) == 4
