"""A client for an OpenAI-compatible chat completions endpoint, with retries and a shared rate limit."""

import logging
import re
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx2
import stamina
from huggingface_hub import get_session
from huggingface_hub.errors import OfflineModeIsEnabled

from ...data.read_context import format_value
from ...remote_code.errors import InputError
from .credentials import KEY_VARIABLE, find_api_key, resolve_address

logger = logging.getLogger(__name__)
# Without a handler, Python would print a bare "stamina.retry_scheduled" for each retry.
logging.getLogger("stamina").addHandler(logging.NullHandler())

_REQUEST_TIMEOUT = httpx2.Timeout(600, connect=15)
_MAX_ATTEMPTS, _MAX_ATTEMPTS_BEFORE_FIRST_SUCCESS = 6, 3
_INITIAL_BACKOFF_SECONDS, _MAX_BACKOFF_SECONDS = 0.5, 16.0
_RATE_LIMIT_TIMEOUT_SECONDS = 3600
_MIN_RATE_LIMIT_DELAY_SECONDS, _MAX_DEFAULT_DELAY_SECONDS, _MIN_LOGGED_DELAY_SECONDS = 0.1, 60, 5
_MIN_TOKEN_LIMIT = 128
_MAX_ERROR_LENGTH = 300

_REQUEST_ERROR_STATUSES = (400, 413, 422)
_PERMANENT_SERVER_STATUSES = (501, 505)
_TOKEN_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_SIZE_ERROR = re.compile(r"tokens|context|window|too large", re.IGNORECASE)
_UNSUPPORTED_ERROR = re.compile(r"unsupported|not (support|permit|allow)|unrecogni[sz]ed|unknown|instead", re.I)
# A 429 for one request that exceeds the whole per-minute quota. Waiting cannot help.
_OVER_QUOTA_ERROR = re.compile(r"too (large|long)|must be reduced", re.IGNORECASE)


class RequestRejectedError(InputError):
    """The server rejected this request, but may accept others."""


class _TransientError(InputError):
    """A failure that may not recur."""


class Completion(NamedTuple):
    """A response's text, and the reason why it is incomplete, if it is."""

    text: str
    failure: str | None


class Endpoint:
    """A thread-safe client. Setting `stopped` makes pending requests fail instead of being sent."""

    def __init__(self, address: str, model: str, options: Mapping[str, Any]) -> None:
        url, self.model = resolve_address(address, model)
        path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url = url._replace(path=f"{path}/chat/completions").geturl()
        # The name omits the password and the query, which may hold a key.
        self.name = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{path}"
        self.options = dict(options)
        self.token_counts: Counter[str] = Counter()
        self.completion_count = 0
        self.stopped = threading.Event()
        self._api_key = find_api_key(url)
        self._secrets = list(filter(None, (self._api_key, url.password, *re.findall(r"=([^&]{8,})", url.query))))
        self._lock, self._resume_time = threading.Lock(), 0.0
        self._unsupported: set[str] = set()

    def create_completion(self, messages: list[dict[str, str]], schema: dict[str, Any], max_tokens: int) -> Completion:
        """Requests a completion that follows the JSON Schema `schema`, if the server supports structured output."""
        retry = stamina.RetryingCaller(
            attempts=_MAX_ATTEMPTS if self.completion_count else _MAX_ATTEMPTS_BEFORE_FIRST_SUCCESS,
            timeout=None,
            wait_initial=_INITIAL_BACKOFF_SECONDS,
            wait_jitter=_INITIAL_BACKOFF_SECONDS,
            wait_max=_MAX_BACKOFF_SECONDS,
        )
        limits = (self.options[name] for name in _TOKEN_LIMIT_NAMES if type(self.options.get(name)) is int)
        token_limit = next(limits, max_tokens)
        # A closure keeps the conversation out of the arguments that stamina logs.
        return retry(_TransientError, lambda: self._request_completion(messages, schema, token_limit))

    def _request_completion(self, messages: list[dict[str, str]], schema: dict[str, Any], limit: int) -> Completion:
        """Sends the request, adapting it to the server's limits and waiting for its rate limit as necessary."""
        start_time = time.monotonic()
        while True:
            self._wait_for_rate_limit()
            parameters = self._build_parameters(schema, limit)
            options = self.options | {name: limit for name in _TOKEN_LIMIT_NAMES if self.options.get(name)}
            response = self._post({"model": self.model, "messages": messages, **dict(parameters.values()), **options})
            if response.is_success:
                return self._parse_completion(response)
            status, detail = response.status_code, self._extract_error(response)
            problem = f"{self.name} answered {status}" + (f" ({detail})" if detail else "")
            if status in _REQUEST_ERROR_STATUSES or (status == 429 and _OVER_QUOTA_ERROR.search(detail)):
                is_too_large = _SIZE_ERROR.search(detail) and not _UNSUPPORTED_ERROR.search(detail)
                if is_too_large and limit // 2 >= _MIN_TOKEN_LIMIT:
                    limit //= 2
                elif not self._drop_parameter(parameters, response.text):
                    raise RequestRejectedError(f"{problem}; {self._suggest_fix(400, detail)}")
            elif not _is_retryable(response):
                raise InputError(f"{problem}; {self._suggest_fix(status, detail)}")
            else:
                self._pause_requests(response, time.monotonic() - start_time, problem)

    def _post(self, body: dict[str, Any]) -> httpx2.Response:
        # InferenceClient is unsuitable: given a URL, it rewrites `response_format` into a TGI-specific form, sends
        # the Hugging Face token to any host, and follows redirects.
        headers = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        try:
            session = get_session()
            return session.post(self._url, json=body, headers=headers, timeout=_REQUEST_TIMEOUT, follow_redirects=False)
        except OfflineModeIsEnabled:
            raise InputError(f"HF_HUB_OFFLINE is set, so nothing is sent to {self.name}; unset it") from None
        except httpx2.RequestError as error:
            problem = f"{self.name} cannot be reached ({self._redact_secrets(str(error) or repr(error))})"
            if self.completion_count:
                raise _TransientError(f"{problem}; try again later") from None
            if isinstance(error, httpx2.ProxyError):
                raise InputError(f"{problem}; {self._suggest_fix(407, '')}") from None
            raise InputError(f"{problem}; check the URL, and that the server is running") from None

    def _build_parameters(self, schema: dict[str, Any], token_limit: int) -> dict[str, tuple[str, Any]]:
        """Returns the optional parameters as (name, value), keyed by the word that an error would name them with."""
        strict = {"type": "json_schema", "json_schema": {"name": "labels", "strict": True, "schema": schema}}
        parameters: dict[str, tuple[str, Any]] = {
            "json_object": ("response_format", {"type": "json_object"}),
            "schema": ("response_format", strict),  # overrides json_object for as long as it is supported
            "temperature": ("temperature", 0),
        }
        limit_name = next((name for name in _TOKEN_LIMIT_NAMES if name not in self._unsupported), None)
        if limit_name and self.options.keys().isdisjoint(_TOKEN_LIMIT_NAMES):
            parameters[limit_name] = limit_name, token_limit
        return {keyword: parameter for keyword, parameter in parameters.items() if keyword not in self._unsupported}

    def _drop_parameter(self, parameters: dict[str, tuple[str, Any]], error_text: str) -> bool:
        """Stops sending a parameter that `error_text` names, and returns whether there was one."""
        for keyword, (name, _) in reversed(parameters.items()):
            if name not in self.options and (keyword in error_text or name in error_text) and not self.completion_count:
                logger.info("The server does not accept the request's %s, so it is no longer sent.", keyword)
                self._unsupported.add(keyword)
                return True
        return False

    def _wait_for_rate_limit(self) -> None:
        while not self.stopped.wait(max(self._resume_time - time.monotonic(), 0)):
            if time.monotonic() >= self._resume_time:
                return
        raise InputError("the run was stopped")

    def _pause_requests(self, response: httpx2.Response, elapsed_seconds: float, problem: str) -> None:
        """Delays all threads as `response` asks, because a rate limit applies to the key and not to one request."""
        delay = _parse_retry_after(response)
        if delay is None and response.status_code != 429:
            raise _TransientError(f"{problem}; try again later")
        if delay is None:
            delay = min(1 + elapsed_seconds, _MAX_DEFAULT_DELAY_SECONDS)
        delay = max(delay, _MIN_RATE_LIMIT_DELAY_SECONDS)
        if elapsed_seconds + delay > _RATE_LIMIT_TIMEOUT_SECONDS:
            raise InputError(f"{problem}; try again later")
        with self._lock:
            if delay >= _MIN_LOGGED_DELAY_SECONDS and self._resume_time <= time.monotonic():
                logger.info("%s. Waiting %.0f s.", problem, delay)
            self._resume_time = max(self._resume_time, time.monotonic() + delay)

    def _parse_completion(self, response: httpx2.Response) -> Completion:
        try:
            body = response.json()
            choice, usage = body["choices"][0], body.get("usage") or {}
            content, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
            if isinstance(content, list):
                refusal = refusal or "".join(part.get("refusal") or "" for part in content)
                content = "".join(part.get("text") or "" for part in content)
            token_counts = {kind: int(usage.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion")}
        except ValueError, LookupError, TypeError, AttributeError:
            raise RequestRejectedError(
                f"{self.name} gave no chat completion ({self._extract_error(response)}); {self._suggest_fix(404, '')}"
            ) from None
        with self._lock:
            self.token_counts.update(token_counts)
            self.completion_count += 1
        return Completion(str(content), self._describe_failure(str(content), choice.get("finish_reason"), refusal))

    def _describe_failure(self, text: str, finish_reason: object, refusal: object) -> str | None:
        if refusal:
            return f"the model responded with a refusal ({self._sanitize_error(str(refusal))})"
        if finish_reason == "length":
            return (
                'the response was truncated at the token limit (finish_reason "length"); raise the limit with '
                "--llm-option max_tokens=N, or use a model with a larger context window"
            )
        if finish_reason in ("content_filter", "refusal", "error"):
            return f'the server stopped the response (finish_reason "{finish_reason}")'
        return None if text.strip() else "the response was empty"

    def _extract_error(self, response: httpx2.Response) -> str:
        error: Any = response.text
        with suppress(ValueError, RecursionError):
            error = response.json()
        for key in ("error", "message", "detail"):
            error = error.get(key) or error if isinstance(error, dict) else error
        return self._sanitize_error(str(error))

    def _sanitize_error(self, text: str) -> str:
        return " ".join(self._redact_secrets(text).split())[:_MAX_ERROR_LENGTH]

    def _redact_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text

    def _suggest_fix(self, status: int, detail: str) -> str:
        if status in (401, 403):
            cause = "check that the key is for this server and model" if self._api_key else "no key was sent"
            return f"{cause}; it is read from the environment variable {KEY_VARIABLE}"
        if status == 407:
            return "check the proxy's address and credentials in HTTPS_PROXY and HTTP_PROXY"
        if status in (402, 429):
            return "check the account's credit"
        if status in _REQUEST_ERROR_STATUSES or "model" in detail.lower():
            return (
                f"check that it serves --llm-model {format_value(self.model)}, with a token limit that fits the request"
            )
        if 300 <= status < 400:
            return "no redirect is followed, so give --llm the final URL"
        return "check the URL, which usually ends in /v1"


def _is_retryable(response: httpx2.Response) -> bool:
    status = response.status_code
    is_transient = status in (408, 409, 429) or (status >= 500 and status not in _PERMANENT_SERVER_STATUSES)
    return is_transient and "insufficient_quota" not in response.text


def _parse_retry_after(response: httpx2.Response) -> float | None:
    """Returns the delay in seconds that the Retry-After header gives as a number or as a date."""
    header = response.headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return None
