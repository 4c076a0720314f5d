"""BERTopic with its defaults, and its outliers then assigned, behind the command line of `mtslu discover`.

It needs an older numpy, and so an environment of its own:

    uv venv peer && uv pip install -p peer bertopic
    python -m benchmarks.accuracy.discovery CORPORA calls/banking.jsonl --bertopic peer/bin/python
"""

import argparse
import json
from pathlib import Path

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    conversations = [json.loads(line) for line in arguments.logs.read_bytes().splitlines()]
    messages = [
        message for conversation in conversations for message in conversation["messages"] if message["role"] == "user"
    ]
    texts = [message["content"] for message in messages]
    # Encoded once, as its guide advises, so that assigning the outliers costs no second pass.
    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    vectors = encoder.encode(texts)
    model = BERTopic(embedding_model=encoder)
    model.umap_model.random_state = 0
    topics, _ = model.fit_transform(texts, vectors)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    for message, topic in zip(messages, topics, strict=True):
        message["intent"] = model.topic_labels_[topic]
    arguments.output.mkdir(exist_ok=True)
    (arguments.output / "labelled.jsonl").write_text(
        "".join(json.dumps(conversation) + "\n" for conversation in conversations)
    )


if __name__ == "__main__":
    main()
