"""Scripted predictions and a loopback fallback, for the tests of `POST /v1/chat/completions`."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from hf_mtslu.data.schema_source import load_schema

ROUTE, PATH = "x-mtslu-route", "/v1/chat/completions"
KEY = "sk-a-made-up-fallback-key"


def build_tool(name, **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TOOLS = [
    build_tool("book_table", guests={"type": "integer", "description": "Number of guests, e.g. 4"}),
    build_tool("get_weather", city={"type": "string"}),
]
BOOKING, WEATHER = (
    {"name": "book_table", "arguments": {"guests": 3}},
    {"name": "get_weather", "arguments": {"city": "Å"}},
)
REQUEST = {"intent": "book_table", "task": "book_table", "act": "inform", "missing": ["guests"], "turn_score": 0.99}
# The result for each message text, as changes to REQUEST.
RESULTS = {
    "request": {},
    "call": {"tool_calls": [BOOKING], "missing": []},
    "two calls": {"tool_calls": [BOOKING, WEATHER], "missing": []},
    "uncertain call": {"tool_calls": [BOOKING], "missing": [], "turn_score": 0.5},
    "uncertain request": {"turn_score": 0.5},
    "new value": {"intent": None, "dialogue_state": {"day": "2027-03-05"}},
    "digression": {"intent": None, "out_of_scope": True},
    "no task": {"intent": None, "task": None, "missing": []},
}


class ScriptedPredictor:
    """`conversations` has the messages that each request added. A state is the JSON of all the texts so far."""

    def __init__(self, tools):
        self.declarations, self.conversations, self.texts = load_schema(tools)[0], [], []

    def conversation(self, state):
        self.conversations.append([])
        self.texts = json.loads(state or "[]")
        return self

    def add(self, message, role):
        self.conversations[-1].append(message)
        self.texts.append(message.get("content"))
        return REQUEST | {"dialogue_state": {}, "tool_calls": []} | RESULTS.get(str(message.get("content")), {})

    def state(self):
        return json.dumps(self.texts).encode()


def build_request(*texts, **fields):
    return {"model": "m", "messages": [{"role": "user", "content": text} for text in texts], "tools": TOOLS} | fields


class FallbackHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.path, self.headers, self.rfile.read(int(self.headers["content-length"]))))
        with suppress(ConnectionError):
            self.server.respond(self)

    def send(self, status, content, **headers):
        self.send_response(status)
        for name, value in ({"content_type": "application/json"} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(content.encode())

    def log_message(self, *arguments):
        pass
