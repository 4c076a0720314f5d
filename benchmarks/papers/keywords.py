"""Khatri's keyword table: ADAN's attention against gold keywords, word by word, beside TF-IDF and chance."""

import math
import random
from collections import Counter

import hf_mtslu
from hf_mtslu.checkpoint.torch_loading import load_torch_model
from hf_mtslu.remote_code.decoding import MAX_KEYWORD_COUNT
from hf_mtslu.remote_code.text_encoding import tokenize_word
from hf_mtslu.remote_code.text_words import get_word_ends, split_words, strip_word


def find_covered_words(words, spans):
    """Returns the indices of the words that overlap `spans`."""
    ends = get_word_ends(words)[1:]
    return {
        index
        for index, (word, end) in enumerate(zip(words, ends, strict=True))
        if any(span["start"] < end and end - len(strip_word(word)) < span["end"] for span in spans)
    }


def predict_with_attention(directory, conversations):
    """Yields each message's attention weights under the predicted topic, and the indices of its keywords."""
    model = load_torch_model(directory)
    rows = dict(zip(model.config.labels["topic"], model.attention.weight.T.tolist(), strict=True))
    for results in hf_mtslu.load(directory)([conversation["messages"] for conversation in conversations]):
        for result in results:
            words = split_words(result["content"])
            weights = [rows[result["topic"]][tokenize_word(model.tokenizer, word)[0]] for word in words]
            yield weights, find_covered_words(words, result["keywords"])


def predict_with_weights(compute_weights, conversations):
    """Applies the models' decoding rule to other weights: at most three alphabetic words above the mean weight."""
    for conversation in conversations:
        for message in conversation["messages"]:
            words = [strip_word(word).lower() for word in split_words(message["content"])]
            weights = compute_weights(words)
            mean_weight = sum(weights) / len(words) if len(words) > 1 else 0
            candidates = [
                index for index in rank_indices(weights) if weights[index] > mean_weight and words[index][0].isalpha()
            ]
            yield weights, set(candidates[:MAX_KEYWORD_COUNT])


def build_tfidf_scorer(training):
    """Each training message is a document."""
    texts = [message["content"] for conversation in training for message in conversation["messages"]]
    document_counts = Counter(
        word for text in texts for word in {strip_word(word).lower() for word in split_words(text)}
    )
    return lambda words: [
        words.count(word) * math.log((1 + len(texts)) / (1 + document_counts[word])) for word in words
    ]


def build_random_scorer():
    draw = random.Random(0).random
    return lambda words: [draw() for _ in words]


def rank_indices(weights):
    return sorted(range(len(weights)), key=lambda index: -weights[index])


def score_keywords(predictions, conversations):
    """Returns R-precision, and the precision and recall of the predicted keywords."""
    gold_count = top_k_hits = predicted_count = hit_count = 0
    messages = (message for conversation in conversations for message in conversation["messages"])
    for message, (weights, predicted) in zip(messages, predictions, strict=True):
        expected = find_covered_words(split_words(message["content"]), message["keywords"])
        gold_count += len(expected)
        top_k_hits += len(expected.intersection(rank_indices(weights)[: len(expected)]))
        predicted_count += len(predicted)
        hit_count += len(expected & predicted)
    return top_k_hits / gold_count, hit_count / predicted_count, hit_count / gold_count
