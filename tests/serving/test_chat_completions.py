"""Which chat completions the server answers, and how, through the official client."""

import json
from datetime import datetime

import openai
import pytest
from chat_helpers import BOOKING, PATH, RESULTS, ROUTE, TOOLS, WEATHER, build_request, build_tool

from hf_mtslu.serving import prefix_cache, tool_router


def get_calls(message):
    return [
        {"name": call.function.name, "arguments": json.loads(call.function.arguments)} for call in message.tool_calls
    ]


def test_completed_calls_are_returned_streamed_and_not(client):
    response = client.completions.with_raw_response.create(**build_request("two calls"))
    with client.completions.stream(**build_request("two calls"), stream_options={"include_usage": True}) as stream:
        streamed = stream.get_final_completion()
    assert response.headers[ROUTE] == "local"
    for completion in (openai.types.chat.ChatCompletion.model_validate_json(response.content), streamed):
        [choice] = completion.choices
        assert (get_calls(choice.message), choice.finish_reason) == ([BOOKING, WEATHER], "tool_calls")
        assert len({call.id for call in choice.message.tool_calls}) == 2
        assert (completion.model, completion.usage.total_tokens) == ("m", 0)


@pytest.mark.parametrize("texts", [["request"], ["request", "new value"]])
def test_a_missing_slot_gets_its_question(client, texts):
    [choice] = client.completions.create(**build_request(*texts)).choices
    chunks = list(client.completions.create(**build_request(*texts), stream=True))
    assert (choice.message.content, choice.finish_reason) == ("What is the number of guests?", "stop")
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == choice.message.content


def name_function(name):
    return {"type": "function", "function": {"name": name}}


def allow_tools(mode, name):
    return {"type": "allowed_tools", "allowed_tools": {"mode": mode, "tools": [name_function(name)]}}


TOOL_CALL = {"role": "assistant", "tool_calls": [{"id": "1", **name_function("book_table")}]}
TOOL_RESULT = {"role": "tool", "tool_call_id": "1", "content": "call"}
IMAGE = {"type": "image_url", "image_url": {"url": "data:,"}}


@pytest.mark.parametrize(
    ("request_body", "expected_route"),
    [
        *((build_request(text), "fallback") for text in list(RESULTS)[3:] if text != "new value"),
        (build_request("request", "request"), "fallback"),
        (build_request("new value", "new value"), "fallback"),
        (build_request(messages=[{"role": "user", "content": "call"}, TOOL_CALL, TOOL_RESULT]), "fallback"),
        (build_request(messages=[TOOL_CALL, TOOL_RESULT, {"role": "user", "content": "call"}]), "local"),
        (build_request([{"type": "text", "text": "this one"}, IMAGE]), "fallback"),
        (build_request("call", tools=[]), "fallback"),
        (build_request("call", n=2), "fallback"),
        (build_request("request", response_format={"type": "json_object"}), "fallback"),
        (build_request("two calls", parallel_tool_calls=False), "fallback"),
        (build_request("call", parallel_tool_calls=False), "local"),
        (build_request("call", tool_choice="none"), "fallback"),
        (build_request("call", tool_choice="required"), "local"),
        (build_request("request", tool_choice="required"), "fallback"),
        (build_request("call", tool_choice=name_function("book_table")), "local"),
        (build_request("call", tool_choice=name_function("get_weather")), "fallback"),
        (build_request("request", tool_choice=allow_tools("auto", "book_table")), "local"),
        (build_request("request", tool_choice=allow_tools("auto", "get_weather")), "fallback"),
        (build_request("request", tool_choice=allow_tools("required", "book_table")), "fallback"),
    ],
)
def test_a_request_is_forwarded_unchanged_unless_it_can_be_answered(connect, fallback, request_body, expected_route):
    body = json.dumps(request_body, indent=1).encode()
    with connect(fallback_url=fallback.url) as client:
        response = client.http.post(PATH, content=body)
    assert (response.status_code, response.headers[ROUTE]) == (200, expected_route)
    is_forwarded = expected_route == "fallback"
    assert [(path, content) for path, _, content in fallback.requests] == [(PATH, body)] * is_forwarded
    assert (response.json()["id"] == "remote") == is_forwarded


def test_without_a_fallback_the_reply_is_a_refusal_with_no_call(client):
    response = client.completions.with_raw_response.create(**build_request("uncertain call"))
    message = response.parse().choices[0].message
    assert (response.headers[ROUTE], message.tool_calls) == ("fallback", None)
    assert "can't" in message.content


def test_min_confidence_sets_the_threshold(connect):
    with connect(min_confidence=0.5) as client:
        assert client.http.post(PATH, json=build_request("uncertain call")).headers[ROUTE] == "local"


def test_the_whole_history_is_predicted_with_the_servers_time(client, predictors):
    messages = [{"role": "system", "content": "Be brief"}, TOOL_CALL, TOOL_RESULT, {"role": "user", "content": "call"}]
    client.http.post(PATH, json=build_request(messages=messages))
    [conversation] = predictors[0].conversations
    timestamps = [datetime.fromisoformat(message.pop("timestamp")) for message in conversation]
    assert conversation == messages
    assert abs(datetime.now().astimezone() - timestamps[-1]).total_seconds() < 600


def test_a_local_question_in_the_history_is_marked_with_its_slot(client, predictors):
    questions = [{"role": "assistant", "content": text} for text in ("What is the number of guests?", "Anything else?")]
    client.http.post(PATH, json=build_request(messages=[*questions, {"role": "user", "content": "call"}]))
    assert [message.get("asks") for message in predictors[0].conversations[0]] == ["guests", None, None]


def list_added_texts(client, predictors, *histories):
    """Posts each history, whose characters are its messages. Returns the texts that each request predicted."""
    for history in histories:
        client.http.post(PATH, json=build_request(*history))
        assert predictors[0].texts == list(history)
    return ["".join(message["content"] for message in messages) for messages in predictors[0].conversations]


def test_only_the_messages_after_a_cached_prefix_are_predicted(client, predictors):
    histories = ["a", "abc", "abcde", "abcde", "abcxy", "axcde", "bc"]
    assert list_added_texts(client, predictors, *histories) == ["a", "bc", "de", "de", "xy", "xcde", "bc"]
    client.http.post(PATH, json=build_request(*"abc", tools=TOOLS[:1]))
    assert len(predictors[1].conversations[0]) == 3


@pytest.mark.parametrize(("constant", "limit"), [("MAX_AGE_SECONDS", -1), ("MAX_CACHED_BYTES", 8)])
def test_a_cached_prefix_is_evicted_by_age_and_by_size(client, predictors, monkeypatch, constant, limit):
    monkeypatch.setattr(prefix_cache, constant, limit)
    assert list_added_texts(client, predictors, "a", "x", "abc") == ["a", "x", "abc"]


def test_a_question_is_not_repeated_after_a_cached_prefix(client):
    routes = [client.http.post(PATH, json=build_request(*["request"] * count)).headers[ROUTE] for count in (1, 2)]
    assert routes == ["local", "fallback"]


def test_tool_sets_are_prepared_once_in_a_bounded_cache(connect, predictors, monkeypatch):
    monkeypatch.setattr(tool_router, "MAX_CACHED_TOOL_SETS", 2)
    with connect() as client:
        for name in "abaca" + "b":
            client.http.post(PATH, json=build_request("no task", tools=[build_tool(name)]))
    assert [next(iter(predictor.declarations.intents)) for predictor in predictors] == list("abcb")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tools": "schema.yml"}, '"tools" must be a list'),
        ({"tools": ["schema.yml"]}, '"tools"[0] must be a function'),
        ({"tools": [{"type": "web_search"}]}, '"tools"[0] must be a function'),
        ({"tools": TOOLS[:1] * 513}, "the limit is 512"),
        ({"tools": [build_tool("a", b={"description": "x" * 1_100_000})]}, "the limit is 1,048,576"),
        ({"tool_choice": name_function("other")}, '"tool_choice"'),
        ({"tool_choice": "always"}, '"tool_choice"'),
        ({"messages": [{"role": "nobody", "content": "call"}]}, "'nobody' is unknown"),
    ],
)
def test_an_unusable_request_is_a_400_or_is_left_to_the_fallback(connect, fallback, predictors, fields, cause):
    with connect() as client:
        response = client.http.post(PATH, json=build_request("call") | fields)
    assert response.status_code == 400 and cause in response.json()["error"]["message"]
    with connect(fallback_url=fallback.url) as client:
        assert client.http.post(PATH, json=build_request("call") | fields).json() == {"id": "remote"}
    assert predictors == []


@pytest.mark.parametrize("body", [b"{", b"[]", b"{}", b'{"messages": []}', b'{"messages": ["Hi"]}'])
def test_a_malformed_request_is_never_forwarded(connect, fallback, body):
    with connect(fallback_url=fallback.url) as client:
        assert (client.http.post(PATH, content=body).status_code, fallback.requests) == (400, [])
