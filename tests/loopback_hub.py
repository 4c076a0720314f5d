"""Enough of the Hub's HTTP interface, in memory, for the real client to push and pull."""

import base64
import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest

WRITER, READER = "loopback-writer", "loopback-reader"
USER = "ada"
LFS_SUFFIXES = (".safetensors", ".onnx", ".parquet")
REPO = r"(?P<name>[^/]+/[^/]+)"
API = rf"/api/(?P<kind>model|dataset)s/{REPO}"
WEB = rf"/(?:(?P<kind>dataset)s/)?{REPO}"


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})  # each commit's files

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]


class RefusalError(Exception):
    """A status, and the Hub's name for the error."""


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {"model": {}, "dataset": {}}
        self.models = self.repositories["model"]
        self.blobs, self.downloads = {}, []
        self.refuses_commits = False


class Handler(BaseHTTPRequestHandler):
    def handle_request(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        status, headers = 200, {}
        try:
            reply = self.route_request(unquote(urlsplit(self.path).path))
        except RefusalError as refusal:
            status, code = refusal.args
            reply, headers = {"error": code}, {"X-Error-Code": code, "X-Error-Message": code}
        if isinstance(reply, tuple):
            reply, headers = reply
        else:
            reply, headers["Content-Type"] = json.dumps(reply).encode(), "application/json"
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(reply)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply)

    do_GET = do_HEAD = do_POST = do_PUT = handle_request

    def log_message(self, *_):
        pass

    def route_request(self, path):
        for pattern, method in [
            ("/api/repos/create", self.create_repository),
            ("/api/validate-yaml", dict),
            ("/blobs/(?P<oid>.+)", self.store_blob),
            (rf"{API}/auth-check/write", self.check_writer),
            (rf"{API}(?:/revision/(?P<revision>[^/]+))?", self.get_info),
            (rf"{API}/(?:tree|paths-info)/(?P<revision>[^/]+)", self.list_tree),
            (rf"{API}/preupload/main", self.preupload),
            (rf"{API}/commit/main", self.commit),
            (rf"{WEB}\.git/info/lfs/objects/batch", self.handle_lfs_batch),
            (rf"{WEB}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", self.resolve_file),
        ]:
            if match := re.fullmatch(pattern, path):
                parts = match.groupdict()
                if "name" in parts:
                    self.find_repository(parts.pop("kind") or "model", parts.pop("name"), parts.pop("revision", None))
                return method(**parts)
        raise RefusalError(404, "EntryNotFound")

    def find_repository(self, kind, name, revision):
        self.name, self.repository = name, self.server.repositories[kind].get(name)
        if self.repository is None or (self.repository.private and self.token not in (WRITER, READER)):
            raise RefusalError(404, "RepoNotFound")
        self.sha = self.repository.head if revision in (None, "main") else revision
        if self.sha not in self.repository.commits:
            raise RefusalError(404, "RevisionNotFound")
        self.files = self.repository.commits[self.sha]

    def check_writer(self):
        if self.token != WRITER:
            raise RefusalError(403, "Forbidden")
        return {}

    def create_repository(self):
        self.check_writer()
        request = json.loads(self.body)
        kind, name = request.get("type", "model"), f"{request['organization'] or USER}/{request['name']}"
        self.server.repositories[kind].setdefault(name, Repository(request.get("visibility") == "private"))
        return {"url": f"{self.server.url}/{'datasets/' * (kind == 'dataset')}{name}"}

    def get_info(self):
        siblings = [{"rfilename": path} for path in self.files]
        return {"id": self.name, "sha": self.sha, "private": self.repository.private, "siblings": siblings}

    def list_tree(self):
        return [
            {"type": "file", "path": path, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
            for path, content in self.files.items()
        ]

    def preupload(self):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(LFS_SUFFIXES) else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]}

    def handle_lfs_batch(self):
        objects = json.loads(self.body)["objects"]
        for blob in objects:
            blob["actions"] = {"upload": {"href": f"{self.server.url}/blobs/{blob['oid']}"}}
        return {"objects": objects}

    def store_blob(self, oid):
        self.server.blobs[oid] = self.body
        return {}

    def commit(self):
        self.check_writer()
        if self.server.refuses_commits:
            raise RefusalError(403, "StorageIsFull")
        files = dict(self.files)
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif key == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            elif key == "deletedFile":
                del files[value["path"]]
        sha = hashlib.sha1(self.sha.encode() + self.body).hexdigest()
        self.repository.commits[sha] = files
        return {"commitOid": sha, "commitUrl": f"{self.server.url}/{self.name}/commit/{sha}"}

    def resolve_file(self, path):
        if path not in self.files:
            raise RefusalError(404, "EntryNotFound")
        if self.command == "GET":
            self.server.downloads.append(path)
        content = self.files[path]
        return content, {"X-Repo-Commit": self.sha, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """An empty loopback hub and an empty cache, for this process and those that it starts."""
    import huggingface_hub
    import transformers.utils.hub
    from huggingface_hub import constants

    server, home = Hub(), tmp_path / "hf-home"
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name in [name for name in os.environ if name.startswith("HF_") and name.endswith(("_CACHE", "_OFFLINE"))]:
        monkeypatch.delenv(name)
    for name, value in {"HF_ENDPOINT": server.url, "HF_HOME": str(home), "HF_TOKEN": WRITER}.items():
        monkeypatch.setenv(name, value)
    # The libraries read their settings when they are imported.
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", server.url)
    monkeypatch.setattr(transformers.utils.hub, "_hf_api", None)

    def assert_loopback(request):
        assert str(request.url).startswith(server.url), request.url

    session = huggingface_hub.get_session()
    session.event_hooks["request"].append(assert_loopback)
    yield server
    session.event_hooks["request"].remove(assert_loopback)
    server.shutdown()
    server.server_close()
