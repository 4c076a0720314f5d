"""Trains the state network on state labels, after the tagger whose results it reads."""

import json
import logging
from base64 import b64encode
from collections import Counter
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...data.annotations import convert_to_dicts
from ...remote_code.dialogue_candidates import truncate_words
from ...remote_code.dialogue_cues import split_cue_words
from ...remote_code.dialogue_network import HIDDEN_SIZE
from ...remote_code.modeling_base import MtsluModel
from ...remote_code.torch_engine import create_torch_predictor
from ...remote_code.values_reader import ValueNormalizer
from ..corpus import AnnotatedCorpus
from .error_simulation import NluErrorSimulator
from .examples import Example, collect_examples
from .replay import Replay
from .tables import learn_tables

logger = logging.getLogger(__name__)

_MIN_LABEL_COUNT, _MAX_LABEL_COUNT = 200, 30_000  # messages with a state
_MAX_VALIDATION_CONVERSATIONS = 400
_TARGET_EXAMPLE_COUNT, _MAX_PASS_COUNT = 60_000, 6  # the data is replayed with different simulated errors
_BATCH_SIZE, _TARGET_STEP_COUNT, _MIN_EPOCHS, _MAX_EPOCHS = 64, 4000, 3, 8
_LEARNING_RATE, _WEIGHT_DECAY, _INITIAL_STD = 4e-3, 0.1, 0.03
_DROPOUT, _WORD_DROPOUT = 0.1, 0.3
_MASKED_LOGIT = -1e4
# For each pass. The minimum for a word feature grows by one for each `_EXAMPLES_PER_WORD_COUNT` examples.
_MIN_FEATURE_COUNT, _MIN_WORD_COUNT, _EXAMPLES_PER_WORD_COUNT = 2, 3, 3000


class Batch(NamedTuple):
    """Bags of features: one for each example's context, and then one for each option.

    Attributes:
        rows: The embedding rows of all bags, with their `weights` and `is_word`.
        offsets: The start of each bag in `rows`.
        example_indices: The example of each option.
        grid_indices: Each option's flat index in `is_correct`, which is [choices, max options].
    """

    rows: Tensor
    offsets: Tensor
    weights: Tensor
    is_word: Tensor
    example_count: int
    example_indices: Tensor
    grid_indices: Tensor
    is_correct: Tensor


class Scorer(nn.Module):
    def __init__(self, feature_count: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(feature_count, HIDDEN_SIZE, mode="sum")
        self.layer, self.output = nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE), nn.Linear(HIDDEN_SIZE, 1, bias=False)
        nn.init.normal_(self.embeddings.weight, std=_INITIAL_STD)

    def forward(self, batch: Batch) -> Tensor:
        """Returns the negative log-likelihood of the correct options, averaged over examples."""
        is_kept = torch.rand(len(batch.rows)) > _WORD_DROPOUT * batch.is_word
        bags = self.embeddings(batch.rows, batch.offsets, per_sample_weights=batch.weights * is_kept)
        hidden = nn.functional.dropout((bags[batch.example_count :] + bags[batch.example_indices]).relu(), _DROPOUT)
        logits = self.output(self.layer(hidden).relu())[:, 0]
        grid = torch.full((batch.is_correct.numel(),), _MASKED_LOGIT).index_put((batch.grid_indices,), logits)
        grid = grid.view_as(batch.is_correct)
        losses = grid.logsumexp(1) - grid.masked_fill(~batch.is_correct, _MASKED_LOGIT).logsumexp(1)
        return losses.sum() / batch.example_count

    def encode_weights(self) -> str:
        """Returns the weights in the layout that `StateNetwork` reads."""
        parts = [self.embeddings.weight, self.layer.weight.T, self.layer.bias[None], self.output.weight]
        return b64encode(torch.cat(parts).detach().numpy().astype("<f2").tobytes()).decode()


def fit_tracker(model: MtsluModel, corpus: AnnotatedCorpus, seed: int) -> None:
    """Adds a state network to the model's value rules, if enough messages have a state label."""
    counts = [conversation.state_count for conversation in corpus.train]
    if sum(counts) < _MIN_LABEL_COUNT or "dialogue" not in model.value_rules:
        if sum(counts):
            logger.info("Only %d messages have a state, too few to learn from, so rules track it.", sum(counts))
        return
    order = [index for index in Random(seed).sample(range(len(counts)), len(counts)) if counts[index]]
    starts = accumulate((counts[index] for index in order), initial=0)
    selected = [corpus.train[index] for index, start in zip(order, starts, strict=False) if start < _MAX_LABEL_COUNT]
    logger.info("Training the state network on %d conversations.", len(selected))
    predict, rules = create_torch_predictor(model), model.value_rules
    validation = corpus.validation[:_MAX_VALIDATION_CONVERSATIONS]
    simulator = NluErrorSimulator(
        model.config, ValueNormalizer(rules), validation, predict(convert_to_dicts(validation))
    )
    replay = Replay(model.config, rules, selected, predict(convert_to_dicts(selected)))
    pass_count = min(max(1, round(_TARGET_EXAMPLE_COUNT / sum(item.state_count for item in selected))), _MAX_PASS_COUNT)
    rules["dialogue"]["tracker"] = _train_network(replay, simulator, pass_count, corpus.frequent_words, seed)


def _train_network(
    replay: Replay, simulator: NluErrorSimulator, pass_count: int, recurring_words: set[str], seed: int
) -> dict[str, Any]:
    """Returns the `dialogue.tracker` section of the value rules."""
    tables, value_counts = learn_tables(replay)
    examples = collect_examples(replay, tables, value_counts, simulator, pass_count, Random(seed))
    features = _select_features(examples, pass_count, recurring_words)
    with torch.random.fork_rng(devices=[]), torch.autocast("cpu", enabled=False):
        torch.manual_seed(seed)
        scorer = _train_scorer(examples, {name: row for row, name in enumerate(features)}, Random(seed))
    return json.loads(json.dumps(tables)) | {"features": features, "weights": scorer.encode_weights()}


def _select_features(examples: list[Example], pass_count: int, recurring_words: set[str]) -> list[str]:
    """Returns the frequent features. A checkpoint may store only `recurring_words` in plain text."""
    counts = Counter[str]()
    for labels, words, choices in examples:
        bags = (bag for choice in choices for bag in (choice.features, *choice.options))
        counts.update({*labels, *words}.union(*bags))
    allowed = {prefix for word in recurring_words for prefix in truncate_words(split_cue_words(word))}
    min_word_count = _MIN_WORD_COUNT + len(examples) // pass_count // _EXAMPLES_PER_WORD_COUNT

    def is_kept(name: str) -> bool:
        if name[1] != " ":  # a word feature has a one-letter prefix
            return counts[name] >= _MIN_FEATURE_COUNT * pass_count
        return counts[name] >= min_word_count * pass_count and allowed.issuperset(name[2:].split())

    return ["", *sorted(filter(is_kept, counts))]


def _train_scorer(examples: list[Example], rows: dict[str, int], random: Random) -> Scorer:
    scorer = Scorer(len(rows))
    random.shuffle(examples)
    batches = [_collate(examples[start : start + _BATCH_SIZE], rows) for start in range(0, len(examples), _BATCH_SIZE)]
    epoch_count = min(max(round(_TARGET_STEP_COUNT / max(len(batches), 1)), _MIN_EPOCHS), _MAX_EPOCHS)
    optimizer = torch.optim.AdamW(scorer.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    steps = [batch for _ in range(epoch_count) for batch in random.sample(batches, len(batches))]
    for step, batch in enumerate(steps):
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / len(steps))
        scorer(batch).backward()
        optimizer.step()
        optimizer.zero_grad()
    return scorer


def _collate(examples: list[Example], rows: dict[str, int]) -> Batch:
    def look_up_rows(features: list[str]) -> list[int]:
        return list(filter(None, map(rows.get, features)))

    bags, weights, example_indices, grid_indices = [], [], [], list[int]()
    for example in examples:
        labels, words = look_up_rows(example.labels), look_up_rows(example.words)
        bags.append(labels + words)
        weights += [1.0] * len(labels) + [(len(words) + 1) ** -0.5] * len(words)
    choices = [(index, choice) for index, example in enumerate(examples) for choice in example.choices]
    is_correct = np.zeros((len(choices), max(len(choice.options) for _, choice in choices)), bool)
    for choice_index, (example_index, choice) in enumerate(choices):
        slot_rows, start = [0, *look_up_rows(choice.features)], choice_index * is_correct.shape[1]
        bags += [slot_rows + look_up_rows(option) for option in choice.options]
        example_indices += [example_index] * len(choice.options)
        grid_indices += range(start, start + len(choice.options))
        is_correct[choice_index, : len(choice.is_correct)] = choice.is_correct
    offsets = [0, *accumulate(map(len, bags))]
    all_weights = torch.tensor(weights + [1.0] * (offsets[-1] - len(weights)))
    return Batch(
        torch.tensor([row for bag in bags for row in bag]),
        torch.tensor(offsets[:-1]),
        all_weights,
        all_weights < 1,
        len(examples),
        torch.tensor(example_indices),
        torch.tensor(grid_indices),
        torch.from_numpy(is_correct),
    )
