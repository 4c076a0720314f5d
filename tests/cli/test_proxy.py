"""A proxy that demands credentials gets one message, from every command that can use the network."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class RefusingProxy(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


@pytest.mark.parametrize(
    "command",
    [
        "chat --model ada/model",
        pytest.param("convert ada/data", marks=pytest.mark.slow),
        pytest.param("label a.jsonl --schema a.jsonl -o b.jsonl --llm {url} --llm-model m", marks=pytest.mark.slow),
    ],
)
def test_a_407_gets_one_message(tmp_path, write_lines, command):
    write_lines("a.jsonl", [{"messages": [{"role": "user", "content": "hi", "intent": "a", "labelled_by": "model"}]}])
    with ThreadingHTTPServer(("127.0.0.1", 0), RefusingProxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        url = f"https://127.0.0.1:{proxy.server_port}"
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment |= {"HTTPS_PROXY": url.replace("https", "http"), "HF_ENDPOINT": url, "HF_HOME": str(tmp_path)}
        arguments = [sys.executable, "-m", "hf_mtslu", *command.format(url=url).split()]
        process = subprocess.run(arguments, cwd=tmp_path, env=environment, input="", capture_output=True, text=True)
        proxy.shutdown()
    assert process.returncode == 1 and "Traceback" not in process.stderr
    assert process.stderr.splitlines()[-1].startswith("mtslu: error:") and "407" in process.stderr
