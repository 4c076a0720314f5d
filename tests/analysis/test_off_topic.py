from types import SimpleNamespace

from hf_mtslu import analyze


class ContextBiasedPredictor:
    """In context it gives a reply the user's topic. Alone, a reply that names no topic may be on either."""

    schema = SimpleNamespace(labels={"topic": ["gas", "water"]}, roles={"topic": ["user", "assistant"]})

    def __call__(self, inputs, top_k=None, topic_keywords=False):
        return [
            self.predict_conversation(
                conversation["messages"] if isinstance(conversation, dict) else conversation, top_k
            )
            for conversation in inputs
        ]

    def predict_conversation(self, messages, top_k):
        mentioned_topics = [topic for topic in ("gas", "water") if topic in messages[0]["content"]]
        first, second = ("water", "gas") if mentioned_topics == ["water"] else ("gas", "water")
        score = 0.9999 if mentioned_topics else 0.9
        ranked = {"top_k": {"topic": [{"label": first, "score": score}, {"label": second, "score": 1 - score}]}}
        return [message | {"topic": first} | (ranked if top_k else {}) for message in messages]


def test_replies_are_classified_without_context():
    logs = [
        [{"role": "user", "content": "My water is off"}, {"role": "assistant", "content": reply}]
        for reply in ("The water is back.", "Your gas bill is due.", "One moment.")
    ]
    result = analyze(logs, ContextBiasedPredictor())
    assert (result["off_topic"], [entry["number"] for entry in result["worst"]]) == (1 / 3, [2])
    assert result["sub_conversations"] == 3
