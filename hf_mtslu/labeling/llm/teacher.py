"""Labels conversations with a language model: one conversation per request, concurrently, with cached responses."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from queue import Empty, SimpleQueue

from tqdm import tqdm

from ...data.labellers import LLM
from ...remote_code.errors import InputError
from ...remote_code.messages import Conversation, Message
from ..label_set import LabelSet
from ..pseudo_labels import can_add_labels, merge_pseudo_labels, select_new_labels
from .endpoint import Endpoint, RequestRejectedError
from .prompt import Segment, build_response_schema, build_retry_prompt, build_system_prompt, split_conversation
from .response_cache import ResponseCache, compute_cache_key
from .response_parser import ResponseParser, extract_entries

logger = logging.getLogger(__name__)

type Chat = list[dict[str, str]]
type Outcome = str | RequestRejectedError | None

_MAX_INITIAL_FAILURES = 10  # the run stops if this many requests give no labels before any does
_REASONING_TOKENS, _TOKENS_PER_MESSAGE = 3000, 250
_MAX_QUOTED_RESPONSE_LENGTH = 2000
_CHARACTERS_PER_TOKEN = 4
_PROGRESS_LOG_INTERVAL_SECONDS = 30  # applies if stderr is not a terminal


class Teacher:
    def __init__(self, endpoint: Endpoint, label_set: LabelSet, cache: ResponseCache) -> None:
        self._endpoint, self._cache, self._label_kinds = endpoint, cache, label_set.get_kinds()
        self._system_prompt, self._retry_prompt = build_system_prompt(label_set), build_retry_prompt(label_set)
        self._response_schema = build_response_schema(label_set)
        self._settings_key = compute_cache_key(endpoint.name, endpoint.model, endpoint.options, self._system_prompt)
        self._failures: dict[str, str] = {}  # the cause of each incomplete response, by cache key
        self.parser = ResponseParser(label_set)

    def fetch_responses(self, conversations: Iterable[Conversation], parallel: int, dry_run: bool) -> None:
        """Logs what will be sent and, unless `dry_run` is set, requests the responses that are not cached."""
        pending: dict[str, Segment] = {}
        conversation_count = cached_count = 0
        has_labels = False
        for conversation in conversations:
            segments = self._select_segments(conversation)
            cached = [(segment, self._get_best_response(segment, self._read_cache)) for segment in segments]
            pending |= {segment.to_json(): segment for segment, response in cached if response is None}
            conversation_count += any(response is None for _, response in cached)
            cached_count += sum(response is not None for _, response in cached)
            has_labels = has_labels or any(extract_entries(response or "", segment) for segment, response in cached)
        if cached_count:
            logger.info("%s has the answers to %s requests already.", self._cache.path, f"{cached_count:,}")
        if not pending:
            if cached_count and not has_labels:
                raise self._build_no_labels_error()
            return
        text_length = sum(len(message["text"]) for segment in pending.values() for message in segment.messages.values())
        token_count = sum(len(self._system_prompt) + len(prompt) for prompt in pending) // _CHARACTERS_PER_TOKEN
        logger.info(
            f"{'Would send' if dry_run else 'Sending'} {conversation_count:,} conversations ({text_length:,} "
            f"characters of text) and the schema to {self._endpoint.model} at {self._endpoint.name}: "
            f"{len(pending):,} requests, with about {token_count:,} tokens of prompt."
        )
        if not dry_run:
            self._cache.open()
            # The shortest request is sent first and alone. If it is rejected, the cause is the configuration.
            shortest = pending.pop(min(pending, key=len))
            self._send_requests([shortest, *pending.values()], parallel, has_labels)

    def apply_labels(self, conversations: Iterable[Conversation]) -> Iterator[Conversation]:
        """Yields `conversations` with the labels from the cached responses."""
        for conversation in conversations:
            labels: dict[int, Message] = {}
            for segment in self._select_segments(conversation):
                labels |= self.parser.parse_labels(self._get_best_response(segment, self._read_cache) or "", segment)
            yield merge_pseudo_labels(conversation, select_new_labels(labels, conversation, LLM), LLM)

    def _build_no_labels_error(self) -> InputError:
        problem = f"no response of {self._endpoint.model} has had labels in the requested format, so no more is sent"
        if self._failures:
            return InputError(f"{problem}: {next(iter(self._failures.values()))}")
        return InputError(f"{problem}; name a stronger model with --llm-model")

    def _select_segments(self, conversation: Conversation) -> list[Segment]:
        """Returns the segments that have a message to which the language model can add labels."""
        messages = conversation["messages"]
        return [
            segment
            for segment in split_conversation(conversation)
            if any(can_add_labels(messages[index], self._label_kinds, LLM) for index in segment.targets.values())
        ]

    def _get_best_response(self, segment: Segment, get_response: Callable[[Chat, Segment], str | None]) -> str | None:
        """Returns the response for `segment`. One that omits messages is retried once, unless it was cut off."""
        chat = [{"role": "system", "content": self._system_prompt}, {"role": "user", "content": segment.to_json()}]
        first = get_response(chat, segment)
        if first is None or self._compute_key(chat) in self._failures:
            return first
        if (entry_count := len(extract_entries(first, segment))) == len(segment.targets):
            return first
        chat.append({"role": "assistant", "content": first[:_MAX_QUOTED_RESPONSE_LENGTH] or "{}"})
        second = get_response([*chat, {"role": "user", "content": self._retry_prompt}], segment)
        return second if second is None or len(extract_entries(second, segment)) > entry_count else first

    def _compute_key(self, chat: Chat) -> str:
        return compute_cache_key(self._settings_key, chat[1:])

    def _read_cache(self, chat: Chat, segment: Segment) -> str | None:
        key = self._compute_key(chat)
        # Earlier releases wrote empty responses to the file. Those count as absent.
        return self._cache.get(key) if key in self._failures else self._cache.get(key) or None

    def _fetch_response(self, chat: Chat, segment: Segment) -> str:
        if (response := self._read_cache(chat, segment)) is not None:
            return response
        max_tokens = _REASONING_TOKENS + _TOKENS_PER_MESSAGE * len(segment.targets)
        response, failure = self._endpoint.create_completion(chat, self._response_schema, max_tokens)
        key = self._compute_key(chat)
        if failure and len(extract_entries(response, segment)) < len(segment.targets):
            self._failures[key] = failure
        # This run uses the complete entries of a failed response, and the next run requests it again.
        return self._cache.add(key, response, persist=key not in self._failures)

    def _send_requests(self, segments: Sequence[Segment], parallel: int, has_labels: bool) -> None:
        last_log_time, rejections, tokens = time.monotonic(), [], self._endpoint.token_counts
        fetch = partial(self._get_best_response, get_response=self._fetch_response)
        outcomes = _run_concurrently(fetch, segments, parallel, self._endpoint.stopped)
        try:
            with tqdm(total=len(segments), desc="Labelling", unit="request", disable=not sys.stderr.isatty()) as bar:
                for done_count, (segment, outcome) in enumerate(outcomes, 1):
                    if isinstance(outcome, RequestRejectedError):
                        if done_count == 1 and not has_labels:
                            raise outcome
                        rejections.append(outcome)
                    has_labels = has_labels or (isinstance(outcome, str) and bool(extract_entries(outcome, segment)))
                    if done_count >= min(_MAX_INITIAL_FAILURES, len(segments)) and not has_labels:
                        raise self._build_no_labels_error()
                    bar.set_postfix_str(f"{tokens.total():,} tokens", refresh=False)
                    bar.update()
                    if bar.disable and time.monotonic() > last_log_time + _PROGRESS_LOG_INTERVAL_SECONDS:
                        last_log_time = time.monotonic()
                        logger.info(f"{done_count:,} of {len(segments):,} done, {tokens.total():,} tokens.")
        finally:
            self._endpoint.stopped.set()
            self._cache.close()
            self._log_usage()
        if rejections:
            logger.warning("%d requests were refused. The first: %s", len(rejections), rejections[0])
        if self._failures:
            count, cause = len(self._failures), next(iter(self._failures.values()))
            logger.warning("%d responses were incomplete, and are not cached. The first: %s", count, cause)

    def _log_usage(self) -> None:
        count, tokens, path = self._endpoint.completion_count, self._endpoint.token_counts, self._cache.path
        if count:
            usage = (
                f"{count:,} requests used {tokens['prompt']:,} tokens of prompt and {tokens['completion']:,} of answer."
            )
            is_saved = path is not None and path.exists()
            logger.info(f"{usage} The answers are cached in {path}." if is_saved else usage)


def _run_concurrently(
    fetch: Callable[[Segment], str | None], segments: Sequence[Segment], parallel: int, stopped: threading.Event
) -> Iterator[tuple[Segment, Outcome]]:
    """Yields each segment with its outcome, in completion order. The first segment runs alone.

    After an error, the requests in flight are awaited so that their responses are cached. The threads are daemons, so
    Ctrl-C does not wait for them, as it would for those of a ThreadPoolExecutor.
    """
    completed: SimpleQueue[tuple[Segment, str | Exception | None]] = SimpleQueue()

    def run_request(segment: Segment) -> None:
        try:
            completed.put((segment, fetch(segment)))
        except Exception as error:
            completed.put((segment, error))

    started_count = done_count = 0
    first_error: Exception | None = None
    while done_count < started_count or (started_count < len(segments) and first_error is None):
        while first_error is None and started_count < min(len(segments), done_count + parallel if done_count else 1):
            threading.Thread(target=run_request, args=(segments[started_count],), daemon=True).start()
            started_count += 1
        try:
            segment, outcome = completed.get(timeout=1)  # on Windows, Ctrl-C cannot interrupt a wait without a timeout
        except Empty:
            continue
        done_count += 1
        if isinstance(outcome, RequestRejectedError | str | None):
            yield segment, outcome
        else:
            first_error = first_error or outcome
            stopped.set()
    if first_error is not None:
        raise first_error
