"""The dialogue state baseline: all-MiniLM-L6-v2, which encodes the whole conversation at each user turn.

    python -m benchmarks.peers.state_tracker DATA DIRECTORY

This trains it into DIRECTORY unless it is there, which needs a GPU or hours, and then scores and times its int8 graph.

For each slot it chooses among no value, the slot's usual values and a span of any message, as TripPy does (Heck et al.
2020). The loss marginalizes over all choices that give the correct value. A span is normalized as the same text was
in training, or else by `hf_mtslu.parse_value`.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn

import hf_mtslu
from benchmarks.peers.fine_tuning import (
    CLS_ID,
    MASK_ID,
    SEP_ID,
    batch_by_length,
    export_int8,
    fit_network,
    open_session,
    pad_batch,
)
from benchmarks.timing.clocks import time_exchanges
from hf_mtslu.checkpoint.encoders import load_encoder, load_tokenizer
from hf_mtslu.data.source import open_data
from hf_mtslu.evaluation.scores import compute_scores
from hf_mtslu.remote_code.messages import REQUESTS, STATE
from hf_mtslu.training.vocabulary import ENGLISH_ENCODER

MAX_LENGTH, MAX_SPAN_LENGTH = 512, 24  # pieces
LEARNING_RATE, BATCH_SIZE, EPOCH_BUDGET = 3e-4, 48, 1500
MASK_RATE = 0.05  # of the tokens, in training
MAX_CATEGORY_COUNT = 10
NONE, SPAN = 0, 1  # a slot's first choices; its usual values follow
MASKED_LOGIT = -1e4


class Ontology(NamedTuple):
    choices: dict[str, list[str]]  # for each slot, the values that need no span
    types: dict[str, str]  # for the slots that `parse_value` can normalize
    normalizations: dict[str, dict[str, str]]  # by type or else by slot: a span's words, and their value
    requests: list[str]


class EncodedMessage(NamedTuple):
    message: dict
    pieces: Encoding


class Example(NamedTuple):
    rows: Tensor  # [pieces, 2]
    choices: Tensor  # [slots, choices]: which give the correct value with no span
    spans: list[tuple[int, int, int]]  # the slot, and the first and last piece, of each span that gives it
    requests: Tensor


def get_variants(label: str | list[str]) -> list[str]:
    return [label] if isinstance(label, str) else label


def find_mentions(message: dict, label: str | list[str]) -> set[tuple[int, int]]:
    """Returns the ranges of the variants of `label` in `message`, and of the labelled spans with that value."""
    text, variants = message["content"], {variant.lower() for variant in get_variants(label)}
    ranges = {match.span() for word in variants for match in re.finditer(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", text)}
    values = message.get("values", {})
    labelled = (span for span in message.get("slots", ()) if str(values.get(span["slot"])).lower() in variants)
    return ranges | {(span["start"], span["end"]) for span in labelled}


def learn_ontology(conversations: list[dict]) -> Ontology:
    messages = [message for conversation in conversations for message in conversation["messages"]]
    values, span_counts = defaultdict(set), defaultdict(Counter)
    for message in messages:
        for slot, label in message.get(STATE, {}).items():
            values[slot].add(get_variants(label)[0])
        for span in message.get("slots", ()):
            if value := message.get("values", {}).get(span["slot"]):
                words = message["content"][span["start"] : span["end"]].lower()
                span_counts[span["slot"]][words, value, message.get("timestamp")] += 1
    choices, types, normalizations = {}, {}, defaultdict(dict)
    for slot, slot_values in sorted(values.items()):
        choices[slot] = sorted(
            slot_values
            if len(slot_values) <= MAX_CATEGORY_COUNT or not span_counts[slot]
            else slot_values & {"dontcare"}
        )
        for slot_type in ("date", "time", "number", "money"):
            match_count = sum(
                hf_mtslu.parse_value(words, slot_type, timestamp=timestamp) == value
                for words, value, timestamp in span_counts[slot]
            )
            if match_count > len(span_counts[slot]) / 2:
                types[slot] = slot_type
        for (words, value, _), _ in reversed(span_counts[slot].most_common()):
            normalizations[types.get(slot, slot)][words] = value
    requested = {name for message in messages if message["role"] == "user" for name in message.get(REQUESTS, ())}
    return Ontology(choices, types, normalizations, sorted(requested))


def build_window(history: list[EncodedMessage]) -> tuple[list[tuple[int, int]], list[tuple[int, EncodedMessage]]]:
    """Returns (token id, speaker segment) pairs, newest message first, and each message's start index."""
    rows, starts = [(CLS_ID, 0)], []
    for encoded in reversed(history):
        if len(rows) >= MAX_LENGTH:
            break
        starts.append((len(rows), encoded))
        rows += [(piece, int(encoded.message["role"] != "user")) for piece in (*encoded.pieces.ids, SEP_ID)]
    return rows[:MAX_LENGTH], starts


class Network(nn.Module):
    def __init__(self, ontology: Ontology) -> None:
        super().__init__()
        self.encoder, self.dropout = load_encoder(ENGLISH_ENCODER), nn.Dropout(0.1)
        self.encoder.pooler = None
        self.encoder.get_input_embeddings().requires_grad_(False)
        width, counts = (
            self.encoder.config.hidden_size,
            torch.tensor([2 + len(item) for item in ontology.choices.values()]),
        )
        # Each slot scores each piece as a start, as an end and as evidence. The last three rows serve every slot.
        self.pointers = nn.Linear(width, 3 * (len(counts) + 1))
        self.choices = nn.Parameter(0.01 * torch.randn(len(counts), int(counts.max()), 2 * width))
        self.prior = nn.Parameter(3.0 * (torch.arange(counts.max()) == NONE).repeat(len(counts), 1))
        self.register_buffer("padding", MASKED_LOGIT * (torch.arange(counts.max()) >= counts[:, None]))
        self.requests = nn.Linear(width, len(ontology.requests))
        nn.init.constant_(self.requests.bias, -4)

    def forward(self, rows: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Log probabilities of the choices [turns, slots, choices] and of starts and ends [turns, slots, pieces]."""
        hidden = self.dropout(self.encoder(rows[:, :, 0], mask, rows[:, :, 1]).last_hidden_state)
        scores = self.pointers(hidden).float().transpose(1, 2)
        scores = scores if mask is None else scores.masked_fill(~mask[:, None], MASKED_LOGIT)
        slots = len(self.choices)
        starts, ends, evidence = (
            (item[:, :-1] + item[:, -1:]).log_softmax(2) for item in scores.split(slots + 1, dim=1)
        )
        features = torch.cat([evidence.exp() @ hidden, hidden[:, :1].expand(-1, slots, -1)], dim=2)
        choices = (features.unsqueeze(2) * self.choices).sum(3).float() + self.prior + self.padding
        return choices.log_softmax(2), starts, ends, self.requests(hidden[:, 0]).float()


def build_examples(conversation: dict, ontology: Ontology, tokenizer: Tokenizer) -> Iterator[Example]:
    history, width = [], 2 + max(map(len, ontology.choices.values()))
    for message in conversation["messages"]:
        history.append(EncodedMessage(message, tokenizer.encode(message["content"], add_special_tokens=False)))
        if message["role"] != "user" or STATE not in message:
            continue
        rows, starts = build_window(history)
        choices, spans = np.zeros((len(ontology.choices), width), bool), []
        for index, (slot, categories) in enumerate(ontology.choices.items()):
            if not (label := message[STATE].get(slot)):
                choices[index, NONE] = True
                continue
            choices[index, 2 : 2 + len(categories)] = [value in get_variants(label) for value in categories]
            for start, encoded in starts:
                for begin, end in find_mentions(encoded.message, label):
                    first, last = encoded.pieces.char_to_token(begin), encoded.pieces.char_to_token(end - 1)
                    if first is not None and last is not None and start + last < MAX_LENGTH:
                        spans.append((index, start + first, start + last))
        requested = [float(name in message.get(REQUESTS, ())) for name in ontology.requests]
        yield Example(torch.tensor(rows), torch.from_numpy(choices), spans, torch.tensor(requested))


def compute_loss(network: Network, batch: list[Example]) -> Tensor:
    """Returns the negative log-likelihood of each slot's value. A value that no choice gives is ignored."""
    rows = pad_batch([example.rows for example in batch], 0, device := network.encoder.device)
    mask = rows[:, :, 0] > 0
    rows[:, :, 0].masked_fill_((torch.rand(mask.shape, device=device) < MASK_RATE) & (rows[:, :, 0] > MASK_ID), MASK_ID)
    choices, starts, ends, requests = network(rows, mask)
    is_correct, requested = (torch.stack([example[part] for example in batch]).to(device) for part in (1, 3))
    spans = [(turn, *span) for turn, example in enumerate(batch) for span in example.spans]
    turn, slot, first, last = torch.tensor(spans, dtype=torch.long, device=device).reshape(-1, 4).T
    by_span = (choices[turn, slot, SPAN] + starts[turn, slot, first] + ends[turn, slot, last]).double().exp()
    probabilities = (choices.double().exp() * is_correct).sum(2).index_put((turn, slot), by_span, accumulate=True)
    state = -torch.where(probabilities > 0, probabilities, 1).log().sum()
    return (state + nn.functional.binary_cross_entropy_with_logits(requests, requested, reduction="sum")) / len(batch)


def train_baseline(data: str, output: Path, seed: int = 0, epochs: int | None = None) -> None:
    torch.manual_seed(seed)
    conversations, tokenizer = list(open_data(data).read("train")), load_tokenizer(ENGLISH_ENCODER)[0]
    ontology = learn_ontology(conversations)
    items = [item for conversation in conversations for item in build_examples(conversation, ontology, tokenizer)]
    network, epochs = Network(ontology).train(), epochs or round(EPOCH_BUDGET / len(items) ** 0.5)
    fit_network(
        network,
        lambda epoch: batch_by_length(items, BATCH_SIZE, Random(f"{seed} {epoch}")),
        compute_loss,
        epochs,
        LEARNING_RATE,
        output,
    )
    tokenizer.save(str(output / "tokenizer.json"))
    (output / "ontology.json").write_text(json.dumps(ontology))
    by_piece = {name: {0: "turns", 2: "length"} for name in ("starts", "ends")}
    export_int8(network, {"choices": {0: "turns"}, **by_piece, "requests": {0: "turns"}}, output)


class Tracker:
    def __init__(self, directory: Path, threads: int = 1) -> None:
        self.ontology = Ontology(*json.loads((directory / "ontology.json").read_text()))
        self.tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self.session = open_session(directory / "int8.onnx", threads)

    def conversation(self) -> Conversation:
        return Conversation(self)

    def __call__(self, conversation: dict) -> dict:
        chat, messages = self.conversation(), conversation["messages"]
        return {
            "messages": [
                chat.add(message["content"], message["role"], message.get("timestamp")) for message in messages
            ]
        }

    def predict_state(self, history: list[EncodedMessage]) -> dict:
        rows, messages = build_window(history)
        choices, starts, ends, requests = (output[0] for output in self.session.run(None, {"rows": np.array([rows])}))
        state, slots = {}, list(self.ontology.choices)
        for index in np.flatnonzero(choices[:, NONE] < np.log(0.5)):
            slot, log_probabilities = slots[index], choices[index]
            probabilities = Counter(
                dict(zip(self.ontology.choices[slot], np.exp(log_probabilities[2:]).tolist(), strict=False))
            )
            for first in np.argsort(-starts[index])[:3]:
                start, encoded = next((pair for pair in reversed(messages) if pair[0] <= first), messages[0])
                offsets = encoded.pieces.offsets
                if 0 <= first - start < len(offsets):
                    last = first + ends[index, first : min(first + MAX_SPAN_LENGTH, start + len(offsets))].argmax()
                    text = encoded.message["content"][offsets[first - start][0] : offsets[last - start][1]]
                    probability = np.exp(log_probabilities[SPAN] + starts[index, first] + ends[index, last])
                    probabilities[self.normalize_value(slot, text, encoded.message["timestamp"])] += probability
            if probabilities:
                [(state[slot], _)] = probabilities.most_common(1)
        return {
            STATE: state,
            REQUESTS: [self.ontology.requests[request_index] for request_index in np.flatnonzero(requests > 0)],
        }

    def normalize_value(self, slot: str, text: str, timestamp: str | None) -> str:
        slot_type = self.ontology.types.get(slot)
        known = self.ontology.normalizations.get(slot_type or slot, {}).get(text.lower())
        return known or (slot_type and hf_mtslu.parse_value(text, slot_type, timestamp=timestamp)) or text


class Conversation:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker, self.history = tracker, list[EncodedMessage]()

    def add(self, text: str, role: str, timestamp: str | None = None) -> dict:
        message = {"role": role, "content": text, "timestamp": timestamp}
        self.history.append(EncodedMessage(message, self.tracker.tokenizer.encode(text, add_special_tokens=False)))
        return message | (self.tracker.predict_state(self.history) if role == "user" else {})


def format_scores(tracker: Tracker, gold: list[dict]) -> str:
    scores = compute_scores(gold, map(tracker, gold), intervals=False)
    return f"Joint goal accuracy {scores[STATE]['joint_goal_accuracy']:.1%}, requests F1 {scores[REQUESTS]['f1']:.1%}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", help="conversations with a dialogue state, in a train and a test split")
    parser.add_argument("directory", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--epochs", type=int)
    arguments = parser.parse_args()
    if not (arguments.directory / "int8.onnx").exists():
        train_baseline(arguments.data, arguments.directory, arguments.seed, arguments.epochs)
    tracker, gold = Tracker(arguments.directory), list(open_data(arguments.data).read(arguments.split))
    print(format_scores(tracker, gold))
    times = time_exchanges(tracker, gold[:: max(1, len(gold) // 100)])
    print(f"Latency per exchange: mean {1e3 * mean(times):.1f} ms, p99 {1e3 * quantiles(times, n=100)[-1]:.1f} ms")


if __name__ == "__main__":
    main()
