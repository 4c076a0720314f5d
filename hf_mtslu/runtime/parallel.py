"""Predicts a stream of conversations in several processes, in order and in constant memory."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any

from ..remote_code.errors import InputError
from ..remote_code.messages import Conversation
from ..remote_code.predictor import Predictor
from .workers import map_in_workers

type Chunk = list[Conversation]

_MAX_CHUNK_CONVERSATIONS, _MAX_CHUNK_MESSAGES = 512, 8192
_CHARACTERS_PER_MESSAGE = 200  # a longer message counts as several toward the chunk's size
_MAX_SERIAL_CHUNKS = 3  # for so few chunks, starting processes costs more than it saves


def predict_all(
    nlu: Predictor, conversations: Iterable[Conversation], *, workers: int | None = 1, **options: Any
) -> Iterator[Conversation]:
    """Yields each conversation with results in place of its messages. See `predict_chunks` for the parameters."""
    return chain.from_iterable(predict_chunks(nlu, conversations, list, workers=workers, **options))


def predict_chunks[Output](
    nlu: Predictor,
    conversations: Iterable[Conversation],
    postprocess: Callable[[Chunk], Output],
    *,
    workers: int | None = 1,
    on_invalid: Callable[[InputError], object] | None = None,
    **options: Any,
) -> Generator[Output]:
    """Yields `postprocess(chunk)` for each chunk of predicted conversations.

    Args:
        nlu: The predictor.
        conversations: Read a few chunks ahead. A read error is raised after the conversations before it are yielded.
        postprocess: Runs in the worker, to reduce the data that is sent back.
        workers: The number of processes for a large input. `None` means one per core.
        on_invalid: Called with the error of each conversation that cannot be predicted. By default it is raised.
        options: Keyword arguments of the predictor, such as `top_k`.
    """
    if workers is None:
        workers = os.process_cpu_count() or 1
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"workers must be a positive integer, not {workers!r}")
    nlu([], **options)  # validates the options, so that their errors are not attributed to a conversation
    predict = partial(_predict_chunk, partial(nlu, **options), postprocess, on_invalid is not None)
    read_errors: list[InputError] = []
    remaining_chunks = _split_into_chunks(conversations, read_errors.append)
    first_chunks = list(islice(remaining_chunks, _MAX_SERIAL_CHUNKS + 1 if workers > 1 else 0))
    chunks = chain(first_chunks, remaining_chunks)
    is_parallel = len(first_chunks) > _MAX_SERIAL_CHUNKS
    outcomes = map_in_workers(predict, chunks, workers) if is_parallel else (predict(chunk) for chunk in chunks)
    with closing(outcomes):
        for output, errors in outcomes:
            yield output
            for error in errors:
                if on_invalid is None:
                    raise error
                on_invalid(error)
    if read_errors:
        raise read_errors[0]


def _split_into_chunks(
    conversations: Iterable[Conversation], on_read_error: Callable[[InputError], object]
) -> Iterator[Chunk]:
    chunk: Chunk = []
    size = 0
    try:
        for conversation in conversations:
            chunk.append(conversation)
            messages = conversation["messages"]
            size += sum([1 + len(message.get("content") or "") // _CHARACTERS_PER_MESSAGE for message in messages])
            if len(chunk) >= _MAX_CHUNK_CONVERSATIONS or size >= _MAX_CHUNK_MESSAGES:
                yield chunk
                chunk, size = [], 0
    except InputError as error:
        on_read_error(error)
    if chunk:
        yield chunk


def _predict_chunk[Output](
    nlu: Callable[[Chunk | Conversation], Any], postprocess: Callable[[Chunk], Output], skip_invalid: bool, chunk: Chunk
) -> tuple[Output, list[InputError]]:
    try:
        return postprocess([{**item, "messages": results} for item, results in zip(chunk, nlu(chunk), strict=True)]), []
    except InputError:
        pass  # some errors, such as an invalid timestamp, arise only in prediction; find their conversations
    predicted, errors = [], []
    for conversation in chunk:
        try:
            predicted.append({**conversation, "messages": nlu(conversation)})
        except InputError as error:
            has_id = "id" in conversation
            name = repr(conversation["id"]) if has_id else f"that starts with {str(conversation['messages'][0])[:80]}"
            errors.append(InputError(f"the conversation {name}: {error}"))
            if not skip_invalid:
                break
    return postprocess(predicted), errors
