"""Detects off-topic replies by classifying them without context, in which any reply gets the conversation's topic."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..remote_code.messages import Message, get_role

# A reply is off topic if another topic is this many times as likely as the user's.
# Chosen with `python -m benchmarks.accuracy.analysis odds sgd16 --model assistant`.
OFF_TOPIC_ODDS = 300
_MAX_CACHE_SIZE, _MAX_CACHED_LENGTH = 20_000, 300


class OffTopicPredictor:
    """Wraps the predictor `nlu`, and adds `off_topic` to each reply's result. It is picklable if `nlu` is."""

    def __init__(self, nlu: Any, odds: float = OFF_TOPIC_ODDS) -> None:
        self.nlu, self.schema, self.odds = nlu, nlu.schema, odds
        self._cache: dict[str, frozenset[str]] = {}

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """`inputs` is a conversation with "messages", or a list of them."""
        results = self.nlu(inputs, **options)
        conversations = [results] if isinstance(inputs, Mapping) else results
        replies = [entry for conversation in conversations for entry in _find_replies(conversation)]
        if len(self._cache) > _MAX_CACHE_SIZE:
            self._cache.clear()
        texts = list(dict.fromkeys(reply["content"] for _, reply in replies if reply["content"] not in self._cache))
        predicted = dict(zip(texts, self._predict_plausible_topics(texts), strict=True))
        self._cache |= {text: topics for text, topics in predicted.items() if len(text) <= _MAX_CACHED_LENGTH}
        for user_topic, reply in replies:
            topics = predicted[text] if (text := reply["content"]) in predicted else self._cache[text]
            reply["off_topic"] = bool(topics) and user_topic not in topics
        return results

    def _predict_plausible_topics(self, texts: list[str]) -> Iterator[frozenset[str]]:
        conversations = [[{"role": "assistant", "content": text}] for text in texts]
        for [result] in self.nlu(conversations, top_k=len(self.schema.labels["topic"])):
            ranked = result.get("top_k", {}).get("topic", ())
            yield frozenset([entry["label"] for entry in ranked if entry["score"] * self.odds > ranked[0]["score"]])


def _find_replies(results: list[Message]) -> Iterator[tuple[str, Message]]:
    """Yields the topic of each user message that has one, with the first reply to it."""
    user_topic = None
    for result in results:
        role = get_role(result)
        if role == "user":
            user_topic = None if result.get("out_of_scope") else result.get("topic")
        elif role == "assistant" and isinstance(user_topic, str) and result["content"].strip():
            yield user_topic, result
            user_topic = None
