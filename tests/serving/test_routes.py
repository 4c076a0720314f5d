import asyncio
import base64
import json
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from hf_mtslu.data.readers.json_text import MAX_NESTING
from hf_mtslu.remote_code.messages import GUESS_CHECK, LABELLED_BY, MAX_CHARACTERS, RESULT_KEYS
from hf_mtslu.serving import shapes
from hf_mtslu.serving.app import create_app
from hf_mtslu.serving.request_body import MAX_BODY_BYTES

MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "🙂 Book a table in San Jose tomorrow", "timestamp": "2027-03-01T12:00:00"},
    {"role": "agent", "content": [{"type": "text", "text": "For what time?"}]},
    {"role": "user", "content": "7 pm", "intent": "Stale", "id": 2**63 + 1},
]


@pytest.fixture(scope="module")
def client(starter):
    with TestClient(create_app(starter)) as client:
        yield client


def get_error_detail(response, status):
    assert response.status_code == status, response.text[:300]
    return response.json()["detail"]


def test_predict_returns_the_librarys_results_and_other_keys(client, starter):
    response_body = client.post("/predict", json={"id": "c1", "messages": MESSAGES, "explain": True, "top_k": 2}).json()
    assert response_body == {"id": "c1", "messages": starter(MESSAGES, explain=True, top_k=2)}
    assert client.post("/predict", json={"messages": []}).json() == {"messages": []}


def test_any_replica_can_handle_the_next_turn(client, starter):
    replicas, chat, state = [client, TestClient(create_app(starter))], starter.conversation(), None
    for number, message in enumerate(MESSAGES):
        body = {"message": message, "state": state, "explain": True, "top_k": 3}
        response_body = replicas[number % 2].post("/turn", json=body).json()
        assert response_body["result"] == chat.add(message, explain=True, top_k=3)
        state = response_body["state"]
        assert len(base64.b64decode(state)) == len(chat.state())  # each may record when it was made
    assert [item["message"] for item in response_body["result"]["attention"]] == [1, 2]


def test_action_keys_may_be_beside_or_inside_the_message(client):
    body = {"message": "Hello", "role": "assistant", "sets": {"city": "Oslo"}, "explain": True}
    first = client.post("/turn", json=body).json()
    assert (first["result"]["dialogue_state"], first["result"]["state_sources"]) == ({"city": "Oslo"}, {"city": 0})
    body = {"message": {"role": "assistant", "content": "Sorry", "sets": {"city": None}}, "state": first["state"]}
    assert client.post("/turn", json=body).json()["result"]["dialogue_state"] == {}
    assert '"done" must be true or false' in get_error_detail(client.post("/turn", json=body | {"done": "yes"}), 422)


def test_remember_false_leaves_the_state_unchanged(client):
    first = client.post("/turn", json={"message": "For what time?", "role": "assistant"}).json()
    partial = client.post("/turn", json={"message": "7", "state": first["state"], "remember": False}).json()
    assert (first["result"]["role"], partial["result"]["role"]) == ("assistant", "user")
    assert partial["state"] == first["state"] and "intent" in partial["result"]


@pytest.mark.parametrize("padding", [2_000, 200_000])
def test_the_size_of_a_request_does_not_change_its_result(client, starter, padding):
    message = {"role": "user", "content": "Play some jazz", "note": "x" * padding}
    assert client.post("/turn", json={"message": message}).json()["result"] == starter(message)
    assert "unknown" in get_error_detail(client.post("/turn", json={"message": message | {"role": "nobody"}}), 422)


def test_a_bom_and_any_content_type_are_accepted(client):
    body, headers = '{"message": "Tromsø"}\r\n'.encode("utf-8-sig"), {"content-type": "text/plain"}
    assert client.post("/turn", content=body, headers=headers).json()["result"]["content"] == "Tromsø"


def test_the_openapi_document_matches_the_responses(client):
    assert client.get("/health").json()["status"] == "ok"
    assert "openapi.json" in client.get("/docs").text
    text = client.get("/openapi.json").text
    document = json.loads(text)
    schemas = document["components"]["schemas"]
    assert {name.partition('"')[0] for name in text.split("#/components/schemas/")[1:]} == set(schemas)
    assert set(schemas["Result"]["properties"]) == RESULT_KEYS - {LABELLED_BY, GUESS_CHECK} | {
        "role",
        "content",
        "turn_score",
    }
    for path, shape in [("/predict", shapes.PredictResponse), ("/turn", shapes.TurnResponse)]:
        example = document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["example"]
        response_body = client.post(path, json=example | {"explain": True, "top_k": 2}).json()
        assert TypeAdapter(shape).validate_python(response_body, strict=True) == response_body


def build_nested_json(depth):
    return b"[" * depth + b"]" * depth


@pytest.mark.parametrize("path", ["/turn", "/predict"])
@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "not valid JSON"),
        (b'"\xff"', "not UTF-8"),
        (rb'"\ud83d"', "half of a character"),
        (rb'{"\udc00": 1}', "half of a character"),
        (b"NaN", "NaN, which is not a finite number"),
        (b"-Infinity", "not a finite number"),
        (b"1e999", "not a finite number"),
        (b"9" * 20, "64 bits"),
        (b"9" * 100_000, "64 bits"),
        (build_nested_json(MAX_NESTING + 1), "deeper than the limit"),
        (build_nested_json(500_000), "deeper than the limit"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_json_that_cannot_round_trip_is_a_400(client, path, value, cause):
    message = b'{"role": "user", "content": "Hi", "note": %s}' % value
    body = (b'{"message": %s}' if path == "/turn" else b'{"messages": [%s]}') % message
    assert cause in get_error_detail(client.post(path, content=body), 400)


def test_nesting_up_to_the_limit_passes_through(client):
    note = build_nested_json(MAX_NESTING - 2)
    assert note in client.post("/turn", content=b'{"message": {"content": "Hi", "note": %s}}' % note).content


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/predict", MESSAGES, "the body: input should be a valid dictionary"),
        ("/predict", {"text": "Hi"}, '"messages": field required'),
        ("/predict", {"messages": "Hi"}, '"messages" must be a list'),
        ("/predict", {"messages": [MESSAGES[0], {"role": "user", "content": 7}]}, 'message 2: "content" must be text'),
        ("/predict", {"messages": [], "top_k": 0}, '"top_k"'),
        ("/predict", {"messages": [], "explain": "false"}, '"explain"'),
        ("/turn", {}, '"message": field required'),
        ("/turn", {"message": None}, '"message" must be text'),
        ("/turn", {"message": "Hi", "State": "abcd"}, '"State": there is no such option'),
        ("/turn", {"message": "Hi", "role": "nobody"}, "'nobody' is unknown"),
        ("/turn", {"message": "Hi", "top_k": True}, '"top_k"'),
        ("/turn", {"message": "Hi", "state": 7}, '"state"'),
        ("/turn", {"message": "Hi", "state": "not base64 é"}, "not base64"),
        ("/turn", {"message": "Hi", "state": ""}, "damaged"),
        ("/turn", {"message": "x" * (MAX_CHARACTERS + 1)}, "the limit is 100,000"),
    ],
)
def test_an_invalid_request_is_a_422(client, path, body, cause):
    assert cause in get_error_detail(client.post(path, json=body), 422)


def post_turn(client, state):
    body = {"message": "7 pm", "state": base64.b64encode(state).decode(), "explain": True, "top_k": 2}
    return client.post("/turn", json=body)


@given(offset=st.integers(0, 10_000), flip=st.integers(1, 255), cut=st.booleans())
def test_a_damaged_state_is_a_422(client, starter, offset, flip, cut):
    state = bytearray(starter.conversation().state())
    offset %= len(state)
    state[offset] ^= flip
    assert "damaged" in get_error_detail(post_turn(client, state[:offset] if cut else state), 422)


@given(numbers=st.lists(st.floats(width=32) | st.sampled_from([9e8, -9e8]), min_size=1, max_size=3))
def test_a_state_with_edited_numbers_and_a_valid_checksum_is_never_a_500(client, starter, numbers):
    chat = starter.conversation()
    header = len(chat.state()) - 4 - sum(array.nbytes for array in starter._processor.engine.initial_state)
    chat.add("For what time?", role="assistant")
    prefix = chat.state()[: header + 8]
    body = prefix + np.resize(np.array(numbers, "<f4"), (len(chat.state()) - 4 - len(prefix)) // 4).tobytes()
    assert post_turn(client, body + zlib.crc32(body).to_bytes(4, "little")).status_code in (200, 422)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "city", "time", "ReserveRestaurant", "\ud800"]),
    lambda children: st.lists(children, max_size=3) | st.dictionaries(st.sampled_from(["city", "x"]), children),
    max_leaves=4,
)


def replace_node(value, path, replacement):
    """Returns `value` with `replacement` at the node that the child indices in `path` lead to."""
    if not (path and value and isinstance(value, list | dict)):
        return replacement
    keys = list(value) if isinstance(value, dict) else range(len(value))
    copy, key = value.copy(), keys[path[0] % len(keys)]
    copy[key] = replace_node(value[key], path[1:], replacement)
    return copy


@pytest.fixture(scope="module")
def dialogue_state(starter):
    """The binary prefix and the parsed JSON of a state that has a task, values and an offer."""
    chat = starter.conversation()
    chat.add("Book a table in San Jose tomorrow")
    chat.add("How about 6 pm?", role="assistant", offers={"time": "18:00"})
    state = chat.state()[:-4].rstrip(b" ")
    for start in (index for index, byte in enumerate(state) if byte in b"[{"):
        with suppress(ValueError):
            return state[:start], json.loads(state[start:].decode())
    raise AssertionError("the state has no JSON")


@given(path=st.lists(st.integers(0, 20), min_size=1, max_size=5), replacement=JSON_VALUES)
def test_a_state_with_edited_json_and_a_valid_checksum_is_never_a_500(client, dialogue_state, path, replacement):
    prefix, dialogue = dialogue_state
    body = prefix + json.dumps(replace_node(dialogue, path, replacement)).encode()
    assert post_turn(client, body + zlib.crc32(body).to_bytes(4, "little")).status_code in (200, 422)


@pytest.mark.parametrize(("fails_without_state", "status"), [(False, 422), (True, 500)])
def test_an_exception_is_attributed_to_the_state_only_if_the_turn_succeeds_without_it(
    starter, fails_without_state, status
):
    def open_conversation(state=None):
        if state is not None or failures:
            raise KeyError("edited")
        return starter.conversation()

    failures = False
    client = TestClient(create_app(SimpleNamespace(conversation=open_conversation)))
    failures = fails_without_state
    assert post_turn(client, b"state").status_code == status


def test_the_body_size_limit_is_exact(client):
    body = b'{"message": "Hi"}'.ljust(MAX_BODY_BYTES)
    assert client.post("/turn", content=body).status_code == 200
    assert "2,097,152 bytes" in get_error_detail(client.post("/turn", content=body + b" "), 413)


class BlockingPredictor:
    """A predictor whose batch calls block until `released` is set."""

    def __init__(self, nlu):
        self.conversation, self.calls, self.released = nlu.conversation, 0, threading.Event()

    def __call__(self, body, **options):
        self.calls += 1
        assert self.released.wait(10)
        return []


def test_large_requests_queue_while_health_and_live_turns_are_served(starter):
    predictor, large_body = BlockingPredictor(starter), {"messages": MESSAGES * 1000}
    with TestClient(create_app(predictor)) as client, ThreadPoolExecutor() as pool:
        futures = [pool.submit(client.post, "/predict", json=large_body) for _ in range(3)]
        while not predictor.calls and not futures[0].done():
            time.sleep(0.01)
        assert client.get("/health").status_code == 200
        for text in ("Hello", "Hello " * 300):
            assert client.post("/turn", json={"message": text}).status_code == 200
        assert "damaged" in get_error_detail(
            post_turn(client, bytes(200_000)), 422
        )  # a state's size does not make it wait
        assert predictor.calls == 1 and not any(request.done() for request in futures)
        predictor.released.set()
        assert [request.result().status_code for request in futures] == [200] * 3


def test_an_exception_is_logged_without_the_users_text(starter, caplog):
    class FailingPredictor:
        conversation = starter.conversation

        def __call__(self, body, **options):
            raise KeyError(body["messages"][1]["content"])

    response = TestClient(create_app(FailingPredictor())).post("/predict", json={"messages": MESSAGES})
    assert response.status_code == 500 and "KeyError" in caplog.text and "test_routes.py" in caplog.text
    assert "San Jose" not in caplog.text + response.text


def test_a_queued_request_is_dropped_if_its_client_disconnected(starter):
    predictor, body = BlockingPredictor(starter), json.dumps({"messages": MESSAGES * 1000}).encode()
    events, sent = [{"type": "http.disconnect"}, {"type": "http.request", "body": body}], []

    async def receive():
        return events.pop()

    async def send(event):
        sent.append(event)

    scope = {"type": "http", "method": "POST", "path": "/predict", "headers": [], "query_string": b""}
    asyncio.run(create_app(predictor)(scope, receive, send))
    assert predictor.calls == 0 and sent[0]["status"] == 400
