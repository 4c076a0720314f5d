import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import openai
import pytest
from chat_helpers import FallbackHandler, ScriptedPredictor
from fastapi.testclient import TestClient

from hf_mtslu.serving import app

_SHORT_TIMEOUT_SCRIPT = """
import time
from hf_mtslu.cli.main import main
from hf_mtslu.serving import app, server
server.CLIENT_TIMEOUT_SECONDS, handle = 0.5, app.handle_predict
app.handle_predict = lambda nlu, body: time.sleep(1.2 * ("slow" in body)) or handle(nlu, body)
main()
"""


@contextmanager
def _start_server(program=("-m", "hf_mtslu"), options=()):
    command = [sys.executable, *program, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            first_line = process.stdout.readline()
            match = re.search(r"http://([\d.]+):(\d+)", first_line)
            assert match, first_line
            yield SimpleNamespace(process=process, url=match[0], host=match[1], port=int(match[2]))
        finally:
            process.kill()


@pytest.fixture(scope="session")
def server():
    """`mtslu serve` with its defaults, on a free port."""
    with _start_server() as running:
        yield running


@pytest.fixture
def start_server():
    """A context manager that runs `mtslu serve` with the given `options`."""
    return _start_server


@pytest.fixture
def disposable_server():
    """A server for one test, which may stop it."""
    with _start_server() as running:
        yield running


@pytest.fixture
def short_timeout_server():
    """A server with a client timeout of 0.5 s. It takes longer than that for a conversation marked `slow`."""
    with _start_server(["-c", _SHORT_TIMEOUT_SCRIPT]) as running:
        yield running


@pytest.fixture
def predictors(monkeypatch):
    """The predictors that the server has created."""
    created = []
    monkeypatch.setattr(app, "from_schema", lambda tools: created.append(ScriptedPredictor(tools)) or created[-1])
    return created


@pytest.fixture
def connect(starter, predictors, monkeypatch):
    monkeypatch.delenv("MTSLU_FALLBACK_KEY", raising=False)

    @contextmanager
    def open_client(**options):
        with TestClient(app.create_app(starter, **options)) as http:
            client = openai.OpenAI(
                base_url=f"{http.base_url}/v1", api_key="client-key", http_client=http, max_retries=0
            )
            yield SimpleNamespace(http=http, completions=client.chat.completions)

    return open_client


@pytest.fixture
def client(connect):
    with connect() as client:
        yield client


@pytest.fixture
def fallback():
    with ThreadingHTTPServer(("127.0.0.1", 0), FallbackHandler) as server:
        server.url, server.requests, server.released = (
            f"http://127.0.0.1:{server.server_port}/v1",
            [],
            threading.Event(),
        )
        server.respond = lambda handler: handler.send(200, '{"id": "remote"}', set_cookie="session=1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
