"""What the server sends to `--fallback-url`, and how it reports that endpoint's failures."""

import json
import socket

import openai
import pytest
from chat_helpers import KEY, PATH, ROUTE, build_request

from hf_mtslu import InputError
from hf_mtslu.serving import app


def test_a_web_page_cannot_use_the_fallback_without_a_preflight(connect, fallback):
    headers = {"origin": "https://example.com", "content-type": "text/plain"}
    with connect(fallback_url=fallback.url) as client:
        response = client.http.post(PATH, content=json.dumps(build_request("no task")), headers=headers)
    assert (response.status_code, fallback.requests) == (415, [])


@pytest.mark.parametrize("key", [None, KEY])
def test_the_fallback_gets_only_its_configured_key(connect, fallback, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-service")
    if key:
        monkeypatch.setenv("MTSLU_FALLBACK_KEY", key)
    with connect(fallback_url=fallback.url) as client:
        for _ in range(2):
            client.completions.create(**build_request("no task"), extra_headers={"cookie": "a=1", "api-key": "secret"})
    for _, headers, _ in fallback.requests:
        assert (headers["authorization"], headers["cookie"], headers["api-key"]) == (
            key and f"Bearer {key}",
            None,
            None,
        )
    assert len(fallback.requests) == 2


def test_a_fallbacks_error_is_relayed_without_the_key(connect, fallback, monkeypatch):
    monkeypatch.setenv("MTSLU_FALLBACK_KEY", KEY)
    fallback.respond = lambda handler: handler.send(429, f'{{"error": {{"message": "Slow {KEY}"}}}}', retry_after="7")
    with connect(fallback_url=fallback.url) as client, pytest.raises(openai.RateLimitError) as raised:
        client.completions.create(**build_request("no task"))
    assert (raised.value.body["message"], raised.value.response.headers["retry-after"]) == ("Slow [key]", "7")


@pytest.mark.parametrize(
    ("respond", "status", "cause"),
    [
        (lambda handler: handler.server.released.wait(30), 504, "within 1 s.*--fallback-timeout"),
        (lambda handler: None, 502, "connection to the fallback http://127.0.0.1"),
        (lambda handler: handler.send(307, "", location="/elsewhere"), 502, "redirects"),
        (lambda handler: handler.send(407, ""), 502, "proxy"),
    ],
)
def test_a_slow_or_broken_fallback_gets_a_clear_error(connect, fallback, respond, status, cause):
    fallback.respond = respond
    with (
        connect(fallback_url=fallback.url, fallback_timeout=1 if status == 504 else 30) as client,
        pytest.raises(openai.InternalServerError, match=cause) as raised,
    ):
        client.completions.create(**build_request("no task"))
    assert (raised.value.status_code, raised.value.response.headers[ROUTE]) == (status, "fallback")


def test_an_unreachable_fallback_is_reported_without_its_password(connect):
    with socket.socket() as unbound:
        unbound.bind(("127.0.0.1", 0))
        with connect(fallback_url=f"http://ann:{KEY}@127.0.0.1:{unbound.getsockname()[1]}") as client:
            response = client.http.post(PATH, json=build_request("no task"))
    assert response.status_code == 502 and "--fallback-url" in response.text and KEY not in response.text


def test_a_stream_that_stalls_ends_with_an_error_after_its_complete_chunks(connect, fallback):
    def respond(handler):
        chunk = json.dumps({"choices": [{"index": 0, "delta": {"content": "Hello"}}]})
        handler.send(200, f"data: {chunk}\n\ndata: {chunk[:9]}", content_type="text/event-stream")
        fallback.released.wait(30)

    fallback.respond = respond
    with connect(fallback_url=fallback.url, fallback_timeout=2) as client:
        stream = client.completions.create(**build_request("no task"), stream=True)
        assert next(stream).choices[0].delta.content == "Hello"
        with pytest.raises(openai.APIError, match="did not respond within 2 s"):
            next(stream)


def test_a_forwarding_loop_is_refused(connect, fallback):
    with connect(fallback_url=fallback.url) as client:
        client.http.post(PATH, json=build_request("no task"))
        response = client.http.post(
            PATH, json=build_request("no task"), headers={"via": fallback.requests[0][1]["via"]}
        )
    assert (response.status_code, len(fallback.requests)) == (508, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"fallback_url": "localhost:8080"},
        {"fallback_url": ""},
        {"fallback_url": "http://127.0.0.1", "fallback_timeout": 0},
        {"min_confidence": 90},
    ],
)
def test_invalid_options_are_refused_at_startup(starter, options):
    with pytest.raises(InputError, match="--" + list(options)[-1].replace("_", "-")):
        app.create_app(starter, **options)
