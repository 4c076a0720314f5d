"""The handlers of `/predict` and `/turn`. Each maps a request's JSON to its response's, independently of HTTP."""

import logging
import traceback
from typing import Any

import orjson
import pybase64
from pydantic import TypeAdapter, ValidationError

from ..remote_code.errors import InputError
from ..remote_code.predictor import Predictor
from .shapes import PredictRequest, TurnRequest

logger = logging.getLogger(__name__)

PREDICT_EXAMPLE: dict[str, Any] = {
    "messages": [
        {"role": "user", "content": "Book a table in San Jose"},
        {"role": "assistant", "content": "For what time?"},
        {"role": "user", "content": "7 pm"},
    ]
}
TURN_EXAMPLE = {"message": "Book a table in San Jose"}

_PREDICT_ADAPTER, _TURN_ADAPTER = TypeAdapter(PredictRequest), TypeAdapter(TurnRequest)


def handle_predict(nlu: Predictor, body: Any) -> bytes:
    _validate_request(_PREDICT_ADAPTER, body, '{"messages": [{"role": "user", "content": "Hello"}]}')
    explain, top_k = body.pop("explain", False), body.pop("top_k", None)
    return orjson.dumps({**body, "messages": nlu(body, explain=explain, top_k=top_k)})


def handle_turn(nlu: Predictor, body: Any) -> bytes:
    _validate_request(_TURN_ADAPTER, body, '{"message": "Hello", "state": "from the last response"}')
    if not isinstance(body["message"], str | dict):
        raise InputError('"message" must be text, or one message such as {"role": "user", "content": "Hello"}')
    state = _decode_state(body.pop("state", None))
    try:
        return _run_turn(nlu, state, body)
    except InputError:
        raise
    except Exception as error:
        # A checksum does not prove that a state is unedited. It is the cause if the turn succeeds without it.
        if state is None:
            raise
        _run_turn(nlu, None, body)
        log_exception(error, "a turn that fails only with its state")
        raise InputError('"state" is damaged; send it exactly as the last response gave it, or leave it out') from None


def log_exception(error: Exception, location: str) -> None:
    """Logs the type and the stack of `error`. Its message is omitted, because it can quote a user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    logger.error("%s in %s (its message is withheld)\n%s", type(error).__name__, location, frames)


def _run_turn(nlu: Predictor, state: bytes | None, arguments: dict[str, Any]) -> bytes:
    chat = nlu.conversation(state)
    return orjson.dumps({"result": chat.add(**arguments), "state": pybase64.b64encode_as_string(chat.state())})


def _validate_request(adapter: TypeAdapter[Any], body: Any, example: str) -> None:
    """Raises an InputError that quotes `example` if `body` does not match the type of `adapter`."""
    try:
        adapter.validate_python(body)
    except ValidationError as validation_error:
        error = validation_error.errors(include_input=False, include_url=False)[0]
        location = f'"{error["loc"][0]:.40}"' if error["loc"] else "the body"
        cause = "there is no such option" if error["type"] == "extra_forbidden" else error["msg"].lower()
        raise InputError(f"{location}: {cause}; a request looks like {example}") from None


def _decode_state(state: str | None) -> bytes | None:
    try:
        return None if state is None else pybase64.b64decode(state, validate=True)
    except ValueError:
        raise InputError('"state" is not base64; send it exactly as the last response gave it') from None
