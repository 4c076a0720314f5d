"""`hf_mtslu.label`: selects conversations to label, labels them automatically, or finds label errors."""

import logging
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

import orjson

from ..data.labellers import LABELLERS, LLM, PERSON, get_labeller, has_labels
from ..data.read_context import format_value
from ..data.source import open_data
from ..data.training_record import TrainingRecord
from ..data.writing import check_output, serialize_line, write_splits
from ..remote_code.errors import InputError
from ..remote_code.label_config import SCOPE
from ..remote_code.messages import CLASS_LABELS, LABELLED_BY, Conversation, get_role
from ..runtime.loading import OnnxPredictor, load
from ..terminal import log_to_stderr_by_default
from .active_learning import select_conversations
from .label_errors import SUGGESTION_KEY, rank_by_error_score
from .label_set import LabelSet, get_label_names
from .llm.endpoint import Endpoint
from .llm.response_cache import ResponseCache
from .llm.teacher import Teacher
from .pseudo_labels import label_with_model

logger = logging.getLogger(__name__)

_MAX_PARALLEL_REQUESTS = 64


@log_to_stderr_by_default()
def label(
    *logs: Any,
    output: str | os.PathLike[str],
    model: OnnxPredictor | str | os.PathLike[str] | None = None,
    pick: int | None = None,
    schema: Any = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_options: Mapping[str, Any] | None = None,
    parallel: int = 8,
    dry_run: bool = False,
    overwrite: bool = False,
    split: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    on_invalid: Callable[[InputError], object] | None = None,
    workers: int | None = 1,
    seed: int = 0,
) -> dict[str, Any]:
    """Labels logs with a model or a language model. Fully labelled data is searched for label errors instead.

    Args:
        logs: One or more DATA: files, directories, Hub datasets or conversations in memory.
        output: The file to write: `.jsonl`, or a table to correct (`.xlsx`, `.csv`, `.tsv`).
        model: A model's name, or what `load` returns. Its uncertainty guides `pick`, and it labels unless `llm` does.
        pick: How many conversations to write: the most informative, or those most likely to have a label error.
        schema: The labels to assign, as a schema file or any labelled DATA. The default is the model's labels.
        llm: The URL of an OpenAI-compatible server, or `hf` or `hf:PROVIDER` for Hugging Face's inference providers.
            Without it, nothing is sent anywhere.
        llm_model: The language model's name on that server.
        llm_options: Additional fields of each request, such as `{"reasoning_effort": "low"}`.
        parallel: The maximum number of concurrent requests.
        dry_run: Whether only to log what would be sent to the language model. Nothing is sent or written.
        overwrite: Whether to replace `output` even if it has labels from a person.
        split: The split to read of DATA that has several. The default is train.
        encoding: The encoding of text files that are not UTF-8.
        columns: Maps a table's column names to the standard ones.
        roles: Maps the data's speaker names to roles.
        on_invalid: If given, it is called with the error of each invalid record, and reading continues.
        workers: The number of processes for prediction. `None` means one per core.
        seed: The seed of the sample that large logs are reduced to for `pick`.

    Keys of the result:
        output: The path of the file.
        conversations: The number written.
        labelled_by: The number of messages labelled by a `person`, a `model` and an `llm`.
        requests, tokens: With `llm`, the number of completed requests, and the tokens that they used.
        dropped: With `llm`, the number of items dropped from its responses, by reason.
        doubted: After a search for label errors, the number of messages with a suggestion.
    """
    _validate_options(logs, pick, parallel, llm, llm_model, bool(llm_options or dry_run))
    if len(logs) == 1 and isinstance(logs[0], list | tuple) and all(map(_is_path, logs[0])):
        logs = tuple(logs[0])
    endpoint = Endpoint(llm, str(llm_model), llm_options or {}) if llm is not None else None
    path = check_output(output, list(filter(_is_path, (*logs, schema))))
    if not overwrite:
        _check_no_corrections(path)
    nlu = model if model is None or isinstance(model, OnnxPredictor) else load(model)
    label_set = _resolve_label_set(schema, nlu)
    kinds = label_set.get_kinds() if label_set else []
    if endpoint and not kinds:
        raise InputError("a language model needs the intents and slots to look for; give --schema FILE or --model M")
    sources = [open_data(data, encoding=encoding, columns=columns, roles=roles) for data in logs]
    records = (item for source in sources for item in source.read(split or source.splits[0], on_invalid=on_invalid))

    summary: dict[str, Any] = {"output": path, "conversations": 0, LABELLED_BY: Counter()}
    with tempfile.TemporaryFile() as file:
        conversations: Iterable[Conversation] = _ConversationSpool(file, records)
        if next(iter(conversations), None) is None:
            raise InputError(f"there are no conversations in {', '.join(source.name for source in sources) or 'DATA'}")
        choices = _build_dropdown_choices(label_set, nlu)
        labelled_flags = (_is_labelled(item, kinds, LLM) for item in conversations if _has_user_message(item))
        # Without a model or --pick, a search for label errors is the only useful action on partly labelled data.
        if not endpoint and (all(labelled_flags) if nlu or pick else any(labelled_flags)):
            conversations = _find_label_errors(list(conversations), nlu, workers, seed)[:pick]
            summary["doubted"] = sum(
                SUGGESTION_KEY in message for item in conversations for message in item["messages"]
            )
            choices = _build_dropdown_choices(label_set, nlu, conversations)
        elif not (pick or nlu or endpoint):
            raise InputError("name a labeller with --model M or --llm URL, or select conversations with --pick N")
        else:
            if pick:
                is_labelled = partial(_is_labelled, kinds=kinds, min_labeller=LLM if endpoint else PERSON)
                conversations = _select_unlabelled(conversations, is_labelled, pick, nlu, workers, seed)
            if endpoint and label_set:
                cache_path = None if path.exists() and not path.is_file() else path.with_name(f"{path.name}.answers")
                teacher = Teacher(endpoint, label_set, ResponseCache(cache_path))
                teacher.fetch_responses(conversations, parallel, dry_run)
                summary["requests"], summary["tokens"] = endpoint.completion_count, endpoint.token_counts
                summary["dropped"] = teacher.parser.dropped
                conversations = teacher.apply_labels(conversations)
            elif nlu:
                conversations = label_with_model(nlu, conversations, workers)
        if not dry_run:
            write_splits({path: _count_labels(conversations, summary)}, choices)
    return {key: dict(+value) if isinstance(value, Counter) else value for key, value in summary.items()}


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _validate_options(
    logs: tuple[Any, ...], pick: object, parallel: object, llm: object, llm_model: object, has_llm_options: bool
) -> None:
    if not logs:
        raise InputError('name the logs, as in label("logs.csv", model="my-nlu", pick=200, output="next.xlsx")')
    if pick is not None and not (type(pick) is int and pick > 0):
        raise InputError(f"--pick must be a positive integer, not {format_value(pick)}")
    if not (type(parallel) is int and 1 <= parallel <= _MAX_PARALLEL_REQUESTS):
        raise InputError(
            f"--parallel must be an integer from 1 to {_MAX_PARALLEL_REQUESTS}, not {format_value(parallel)}"
        )
    if llm is not None and not (isinstance(llm, str) and isinstance(llm_model, str) and llm_model.strip()):
        raise InputError("name both the server and its model, as in --llm http://localhost:8000/v1 --llm-model NAME")
    if llm is None and (llm_model or has_llm_options):
        raise InputError("--llm-model, --llm-option and --dry-run are for a language model; name its server with --llm")


def _check_no_corrections(path: Path) -> None:
    """Raises if `path` may hold a person's corrections, which running the command again would overwrite."""
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        messages = (message for conversation in open_data(path).read("train") for message in conversation["messages"])
        if not any(has_labels(message, PERSON) for message in messages):
            return
        reason = "has labels that a person gave"
    except InputError:
        reason = "cannot be read as labelled data"
    raise InputError(f"{path} {reason}, and would be replaced; choose another --output, or add --overwrite")


def _resolve_label_set(schema: Any, nlu: OnnxPredictor | None) -> LabelSet | None:
    if schema is not None:
        return LabelSet.from_data(open_data(schema))
    return LabelSet.from_model(nlu.schema, nlu.value_rules) if nlu else None


class _ConversationSpool:
    """Buffers conversations in `file` for repeated iteration, so an invalid record fails before any request is sent."""

    def __init__(self, file: IO[bytes], conversations: Iterable[Conversation]) -> None:
        self._file = file
        file.writelines(map(serialize_line, conversations))

    def __iter__(self) -> Iterator[Conversation]:
        self._file.seek(0)
        return map(orjson.loads, self._file)


def _has_user_message(conversation: Conversation) -> bool:
    return any(get_role(message) == "user" for message in conversation["messages"])


def _is_labelled(conversation: Conversation, kinds: list[str], min_labeller: str) -> bool:
    """Returns whether a message has the first of `kinds` from a labeller at least as trusted as `min_labeller`."""
    labelled = (message for message in conversation["messages"] if has_labels(message, min_labeller))
    return any(not kinds or kinds[0] in message or message.get(SCOPE) for message in labelled)


def _select_unlabelled(
    conversations: Iterable[Conversation],
    is_labelled: Callable[[Conversation], bool],
    count: int,
    nlu: OnnxPredictor | None,
    workers: int | None,
    seed: int,
) -> list[Conversation]:
    record = TrainingRecord.find(nlu.fingerprint) if nlu else None

    def is_eligible(conversation: Conversation) -> bool:
        indices = {index for index, message in enumerate(conversation["messages"]) if get_role(message) == "user"}
        if record and not record.is_pseudo_labelled(conversation):
            indices -= record.find_seen_indices(conversation)
        return not is_labelled(conversation) and bool(indices)

    selected = select_conversations(conversations, is_eligible, count, nlu, workers, seed)
    if not selected:
        raise InputError("there is nothing to pick: each conversation is labelled, was trained on, or has no user text")
    if len(selected) < count:
        logger.info("Only %d conversations are distinct, unlabelled and not in the training data.", len(selected))
    return selected


def _find_label_errors(
    conversations: list[Conversation], nlu: OnnxPredictor | None, workers: int | None, seed: int
) -> list[Conversation]:
    if not any(map(_has_user_message, conversations)):
        raise InputError("no conversation has a user's message; name the user's role, as in --role Patient=user")
    logger.info("The data has labels, so those that are most likely to be wrong are put first.")
    return rank_by_error_score(conversations, nlu, workers, seed)


def _build_dropdown_choices(
    label_set: LabelSet | None, nlu: OnnxPredictor | None, conversations: Iterable[Conversation] = ()
) -> dict[str, list[str]]:
    """Returns the items of a workbook's drop-down lists, by column."""
    names_by_head = {head: set(nlu.schema.labels.get(head, ()) if nlu else ()) for head in CLASS_LABELS}
    if label_set:
        names_by_head["intent"].update(label_set.domain.intents)
        names_by_head["topic"].update(label_set.domain.topics)
    for message in (message for conversation in conversations for message in conversation["messages"]):
        for head, names in names_by_head.items():
            names.update(get_label_names(message, head))
    choices = {head: sorted(names, key=str.casefold) for head, names in names_by_head.items() if names}
    return choices | {SCOPE: ["true", "false"], LABELLED_BY: list(LABELLERS)}


def _count_labels(conversations: Iterable[Conversation], summary: dict[str, Any]) -> Iterator[Conversation]:
    for conversation in conversations:
        summary["conversations"] += 1
        summary[LABELLED_BY].update(map(get_labeller, filter(has_labels, conversation["messages"])))
        yield conversation
