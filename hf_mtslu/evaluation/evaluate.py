"""Scores a model, or another system's predictions, on labelled data."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from ..data.labellers import has_labels
from ..data.source import open_data
from ..remote_code.errors import InputError
from ..remote_code.messages import LABELS, REQUESTS, SPEAKERS, STATE, Conversation, get_message_text
from ..remote_code.predictor import Predictor
from ..reports.masking import Masker
from ..reports.page import check_report_path
from ..runtime import loading
from ..runtime.parallel import predict_all
from .data_selection import keep_most_trusted_labels, select_unseen
from .error_analysis import ErrorCollector, find_predicted_roles
from .report import write_report
from .scores import compute_scores


def evaluate(
    nlu: Predictor | str | PathLike[str] | None = None,
    data: Any = None,
    *,
    predictions: Any = None,
    split: str | None = None,
    report: str | PathLike[str] | None = None,
    workers: int | None = 1,
    include_seen: bool = False,
    mask: bool = True,
) -> dict[str, Any]:
    """Scores a model, or another system's predictions, against labelled conversations.

    Args:
        nlu: A model's name, a schema, or what `hf_mtslu.load` or `pipeline` returns.
        data: Labelled conversations, in any form that `train` takes.
        predictions: The same conversations with results, to score in place of a model.
        split: The split of a directory or corpus. The default is `test`, or else `validation`.
        report: An HTML file to write.
        workers: The number of processes for a large input. None means one per core.
        include_seen: Whether to score what the model was trained on too, as is usual for a published test split.
        mask: Whether to mask personal data in the report, and in the examples under `errors`.

    Returns:
        The metrics, as fractions from 0 to 1. Each label that is scored has `count` (its turns), `support` (its gold
        items) and `intervals`, and has `precision` and `recall` beside any `f1`.

    Keys of the result:
        intent, topic, act: The `accuracy` and `macro_f1` of each.
        slots, semantic_tags, values, keywords: The `f1` of each.
        frame: The `accuracy` of the intent and all slots together.
        dialogue_state: The `joint_goal_accuracy`, and the `f1` of single values.
        requests: Their `f1`, and the `accuracy` of whole lists.
        by_turn: The same metrics under `first` and `later`.
        by_label: The precision, recall and F1 of each intent, topic, act, slot, value, request and slot of the state.
        calibration: The `ece` and the `bins` of each label whose predictions have scores.
        out_of_scope: The recall (`caught`), the false-positive rate (`flagged`) and the overall `accuracy`. Its
            `support` counts the out-of-scope messages.
        coverage: For each kind of score, the rows of its table of thresholds.
        errors: Each label's 20 most frequent confusions. An example has the conversation's `id` and `number` (from 1),
            and the `message`'s index (from 0).
        no_head: For each label that the model does not predict, its number of turns by role.
        unseen: For each label, how often the data has each name that the model never saw.
        data, split, conversations: What was scored.
        set_aside_from: The size of the data, where conversations were left out.
        seen: How many `conversations` the model was trained on, how many `messages` of the others, whether they were
            `scored`, and how many served as `validation`. It is None with no record of the training.
        warning: Present only if the scores may mislead, as when they include training data.
    """
    if data is None or (nlu is None) == (predictions is None):
        raise InputError(
            'give the data and either a model or predictions: evaluate(nlu, "calls.jsonl"), or '
            'evaluate(data="calls.jsonl", predictions="predicted.jsonl")'
        )
    check_report_path(report)
    source = open_data(data)
    split = source.choose_split(split)
    gold, labeller_warning = keep_most_trusted_labels(list(source.read(split)))
    if not any(has_labels(message) for item in gold for message in item["messages"]):
        raise InputError(f"{source.name} has no labels to score against; a message needs one of {', '.join(LABELS)}")

    masker = Masker(enabled=mask)
    for conversation in gold:
        masker.observe(map(get_message_text, conversation["messages"]))

    metadata: dict[str, Any] = {}
    selected = dict(enumerate(gold))
    predicted: Iterable[Conversation]
    roles: dict[str, Any]
    if nlu is None:
        prediction_source = open_data(predictions)
        predicted = list(
            prediction_source.read(split if split in prediction_source.splits else prediction_source.choose_split())
        )
        roles, known_names = find_predicted_roles(predicted), None
    else:
        nlu = resolve_predictor(nlu)
        selected, metadata = select_unseen(nlu, gold, include_seen)
        gold = list(selected.values())
        predicted = predict_all(nlu, gold, workers=workers)
        roles, known_names = dict(nlu.schema.roles), nlu.schema.labels
        if roles.keys() & {"values", STATE}:  # a model without these heads derives them from its values
            roles |= dict.fromkeys((STATE, REQUESTS), SPEAKERS)

    if labeller_warning:
        metadata["warning"] = f"{labeller_warning} {metadata.get('warning', '')}".strip()
    errors = ErrorCollector(roles, list(selected))
    scores = metadata | compute_scores(gold, predicted, known_names=known_names, on_conversation=errors.add)
    scores |= {
        "errors": errors.get_top_confusions(masker),
        "data": masker.mask_file_name(source.name),
        "split": split if len(source.splits) > 1 else None,
    }
    if report:
        write_report(report, scores, errors, masker, nlu)
    return scores


def resolve_predictor(model: Predictor | str | PathLike[str]) -> Predictor:
    """Returns `model`, loading it first if it is a name or a path."""
    if isinstance(model, str | PathLike):
        return loading.load(model)
    if not (callable(model) and hasattr(model, "schema")):
        raise InputError(
            f"expected a model's name, or what hf_mtslu.load or pipeline returns, got {type(model).__name__}"
        )
    return model
