import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import yaml
from discovery_helpers import NAMES, REQUESTS, get_intents, make_shop_logs, read_labelled_logs

from hf_mtslu import InputError
from hf_mtslu.analysis.discovery import labelling, sample
from hf_mtslu.cli.main import main
from hf_mtslu.data.labellers import mark_labels
from hf_mtslu.data.source import open_data


def make_single_turn_logs(texts):
    return [[{"role": "user", "content": text}] for text in texts]


def test_only_requests_are_labelled_and_named(discover, tmp_path):
    logs = make_shop_logs()
    result = discover(logs[:50], logs[50:])
    assert logs == make_shop_logs()
    for conversation in logs:
        conversation["discovered"], conversation["messages"][2]["intent"] = True, NAMES[conversation["category"]]
        conversation["messages"][2] = mark_labels(conversation["messages"][2], "model")
    assert read_labelled_logs(tmp_path) == logs
    sizes = {
        name: sum(conversation["category"] == category for conversation in logs) for category, name in NAMES.items()
    }
    assert {group["name"]: group["messages"] for group in result["groups"]} == sizes
    assert (result["messages"], result["wants"], result["ungrouped"]) == (480, 120, 0)
    assert sum(result["topics"].values()) == 120 and len(result["topics"]) == 2


def test_second_request_in_a_conversation_is_found(discover, tmp_path):
    logs = make_shop_logs()
    logs[0]["messages"].append({"role": "Customer", "content": [{"type": "text", "text": "rent camping tent online"}]})
    discover(logs)
    assert get_intents(read_labelled_logs(tmp_path)[0])[-2:] == [None, "rent_camping_tent"]


def test_log_specific_greeting_is_not_a_request(discover):
    logs = make_shop_logs()
    for conversation in logs[::2]:
        conversation["messages"][0]["content"] = "howdy"
    result = discover(logs)
    assert ({group["name"] for group in result["groups"]}, result["wants"]) == (set(NAMES.values()), 120)


def test_single_messages_are_requests_unless_small_talk(discover, tmp_path):
    discover(
        make_single_turn_logs(
            [conversation["messages"][2]["content"] for conversation in make_shop_logs()] + ["Thanks", "4471", "?"]
        )
    )
    assert [get_intents(conversation) != [None] for conversation in read_labelled_logs(tmp_path)] == [True] * 120 + [
        False
    ] * 3


def test_repeated_button_texts_form_one_group_each(discover):
    result = discover(
        make_single_turn_logs(
            text for text, count in zip(REQUESTS.values(), (900, 40, 9, 4), strict=True) for _ in range(count)
        )
    )
    assert [group["messages"] for group in result["groups"]] == [900, 40, 9, 4]


@pytest.mark.parametrize("count", [1, 2, 7])
def test_group_count_can_be_set(discover, count):
    assert len({group["name"] for group in discover(make_shop_logs(), groups=count)["groups"]}) == count


@pytest.mark.parametrize("token_budget", [0, 10_000])
def test_messages_outside_the_sample_are_labelled_consistently(discover, tmp_path, monkeypatch, token_budget):
    monkeypatch.setattr(sample, "_MAX_TEXT_COUNT", 100)
    monkeypatch.setattr(labelling, "_TOKEN_BUDGET", token_budget)
    monkeypatch.setattr(labelling, "_CHUNK_SIZE", 500)
    result = discover(make_shop_logs(400))
    assert result["sampled"] < result["messages"] / 3
    assignments = {
        (conversation["category"], *get_intents(conversation)) for conversation in read_labelled_logs(tmp_path)
    }
    assert assignments == {(category, None, None, name, None, None, None) for category, name in NAMES.items()}


class TwoIntentPredictor:
    """Like a real model, it is confident about some unknown messages, and not about some known ones."""

    schema = SimpleNamespace(labels={"intent": ["repair_bicycle_brake", "rent_camping_tent"]})

    def __call__(self, conversations):
        return [
            [self._predict_message(message) for message in conversation["messages"]] for conversation in conversations
        ]

    def _predict_message(self, message):
        is_confident = any(word in message["content"] for word in ("bicycle", "voucher")) != (
            "soon" in message["content"]
        )
        return {**message, "intent": "rent_camping_tent", "scores": {"intent": 0.99 if is_confident else 0.4}}


def test_with_a_model_only_unknown_requests_are_grouped(discover, tmp_path):
    logs = make_shop_logs()
    result = discover(logs, model=TwoIntentPredictor())
    assignments = dict(
        pairs := {
            (conversation["category"], get_intents(conversation)[2]) for conversation in read_labelled_logs(tmp_path)
        }
    )
    assert len(pairs) == 4 and assignments.pop("tent").startswith("rent_camping_tent_")
    assert assignments == {"bike": None, "gift": None, "boot": NAMES["boot"]}
    assert result["known"] == sum(conversation["category"] in ("bike", "gift") for conversation in logs)
    assert len(discover(logs, model=TwoIntentPredictor(), groups=3)["groups"]) == 3


def test_existing_intents_are_removed_and_other_keys_kept(discover, tmp_path):
    logs = make_shop_logs()
    logs[0]["messages"][0] |= {"intent": "greet", "scores": {"intent": 0.5}, "topic": "chat", "channel": "web"}
    discover(logs)
    kept = read_labelled_logs(tmp_path)[0]["messages"][0]
    assert list(kept) == ["role", "content", "topic", "channel", "labelled_by", "guess_check"]
    assert kept["labelled_by"] == "model"


@pytest.mark.parametrize("mask", [True, False])
def test_examples_are_masked_and_escaped(discover, tmp_path, mask):
    special_texts = [
        "pia@example.org",
        "4000 1234 5678 9017",
        "<script>",
        "[a](b)",
        "x: #y",
        "\x1b[2J",
        "[c]{d",
        "\u2028- e",
    ]
    texts = [
        f"{words} {words} {extra}"
        for words in REQUESTS.values()
        for extra in special_texts[: 3 + 5 * ("tent" in words)]
    ]
    result = discover(make_single_turn_logs(texts * 2), mask=mask)
    output = (tmp_path / "schema.yml").read_text() + (page := (tmp_path / "report.html").read_text())
    assert ("pia@" in output, "9017" in output, "[email]" in output) == (not mask, not mask, mask)
    assert "<script>" not in page and "\x1b" not in output
    assert {"pia", "example", "email", "number"}.isdisjoint(w for group in result["groups"] for w in group["keywords"])
    read = [conversation["messages"][0] for conversation in open_data(tmp_path / "schema.yml").read("train")]
    assert len(read) == sum(len(group["examples"]) for group in result["groups"])
    assert not any(message.get("slots") for message in read)
    assert [conversation["messages"][0]["content"] for conversation in read_labelled_logs(tmp_path)] == texts * 2


@pytest.mark.parametrize("texts", [["hello"], ["rent camping tent"], ["rent camping tent"] * 5, ["tent", "boots", "?"]])
def test_tiny_logs_still_produce_the_files(discover, tmp_path, texts):
    result = discover(make_single_turn_logs(texts))
    assert len(result["groups"]) == (texts != ["hello"])
    assert len(yaml.safe_load((tmp_path / "schema.yml").read_text())["intents"]) == len(result["groups"])
    assert len(read_labelled_logs(tmp_path)) == len(texts)


def test_edited_files_are_not_replaced_without_overwrite(discover, tmp_path):
    discover(make_shop_logs())
    first = (tmp_path / "schema.yml").read_text()
    discover(tmp_path / "labelled.jsonl")
    assert (tmp_path / "schema.yml").read_text() == first
    (tmp_path / "schema.yml").write_text(edited := first.replace("rent_camping_tent", "camping"))
    with pytest.raises(InputError, match=r"schema\.yml has been edited.*--overwrite"):
        discover(make_shop_logs())
    with pytest.raises(InputError, match="robot"):
        discover([*make_shop_logs(), [{"role": "robot", "content": "beep"}]], overwrite=True)
    assert (tmp_path / "schema.yml").read_text() == edited
    discover(make_shop_logs(), overwrite=True)
    assert (tmp_path / "schema.yml").read_text() == first


@pytest.mark.parametrize(
    ("logs", "options", "message"),
    [
        ([], {}, "name the logs"),
        ([[[{"role": "assistant", "content": "Hello"}]]], {}, "no message of a user"),
        ([make_shop_logs(1)], {"groups": 0}, "groups must be"),
        ([make_shop_logs(1)], {"model": "chat"}, "knows no intents"),
    ],
)
def test_invalid_arguments_are_rejected(discover, logs, options, message):
    with pytest.raises(InputError, match=message):
        discover(*logs, **options)


@pytest.mark.slow
def test_command_reads_a_pipe_without_torch(encoder, tmp_path):
    code = "import sys; from hf_mtslu.cli.main import main; sys.exit(main() or 'torch' in sys.modules)"
    lines = "".join(json.dumps(conversation) + "\n" for conversation in make_shop_logs()) + "{broken\n"
    command = [sys.executable, "-c", code, "discover", "-", "-o", tmp_path, "--encoder", encoder, "--skip-invalid"]
    process = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert "120 of 480" in process.stdout and "redeem_gift_voucher" in process.stdout
    assert "skipped" in process.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("greeting", "requests"),
    [
        (
            "Hello there",
            ["I forgot my password", "Please reset my password", "Where is my parcel?", "My parcel is late"],
        ),
        (
            "Buenos días",
            ["Olvidé mi contraseña", "Quiero otra contraseña", "¿Dónde está mi paquete?", "Mi paquete no llega"],
        ),
        ("你好", ["我忘记密码了", "请帮我重置密码", "我的包裹到哪了", "我的包裹还没有到"]),
    ],
)
def test_downloaded_encoders(tmp_path, capsys, greeting, requests):
    logs = [
        {"messages": [{"role": "user", "content": text} for text in (greeting, request)]} for request in requests * 3
    ]
    (tmp_path / "logs.jsonl").write_text("".join(json.dumps(conversation) + "\n" for conversation in logs))
    assert main(["discover", str(tmp_path / "logs.jsonl"), "-o", str(tmp_path), "--groups", "2", "--json"]) == 0
    password, parcel = (get_intents(read_labelled_logs(tmp_path)[index])[1] for index in (0, 2))
    assert [get_intents(conversation) for conversation in read_labelled_logs(tmp_path)[:4]] == [
        [None, password]
    ] * 2 + [[None, parcel]] * 2
    assert {group["name"] for group in json.loads(capsys.readouterr().out)["groups"]} == {password, parcel}
    assert password != parcel


def test_transcription_tags_form_no_group(discover):
    logs = make_shop_logs()
    for conversation in logs:
        conversation["messages"][0]["content"] = "[noise]"
        conversation["messages"][2]["content"] += " <unk>"
    result = discover(logs)
    assert ({group["name"] for group in result["groups"]}, result["messages"]) == (set(NAMES.values()), 360)
    assert not any("unk" in text for group in result["groups"] for text in group["examples"])


def test_llm_names_groups_from_masked_examples(encoder, write_lines, tmp_path):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            groups = [{"id": index, "name": "Fix Gear!", "description": "Gear: a repair."} for index in (0, 1, 99)]
            content = f"```json\n{json.dumps({'groups': [*groups, 7]})}\n```"
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    logs = make_shop_logs()
    for conversation in logs:
        conversation["messages"][2]["content"] += " jennifer"
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        options = ["--llm", f"http://127.0.0.1:{server.server_port}/v1", "--llm-model", "mock", "--no-mask"]
        logs_path = write_lines("logs.jsonl", logs)
        assert main(["discover", logs_path, "-o", str(tmp_path), "--encoder", str(encoder), *options]) == 0
    assert "[name]" in requests[0] and "jennifer" not in requests[0]
    schema_intents = yaml.safe_load((tmp_path / "schema.yml").read_text())["intents"]
    assert schema_intents.keys() - NAMES.values() == {"fix_gear", "fix_gear_2"} and len(schema_intents) == 4
    assert schema_intents["fix_gear"]["description"] == "Gear: a repair."
    assert len(list(open_data(tmp_path / "schema.yml").read("train"))) > 4
    assert {get_intents(conversation)[2] for conversation in read_labelled_logs(tmp_path)} == schema_intents.keys()


@pytest.mark.parametrize("response", ["", "Sorry.", '{"groups": 3}', '{"groups": [{"id": 0, "name": "!"}]}'])
def test_llm_without_a_valid_name_is_an_error(discover, response):
    with pytest.raises(InputError, match="no valid name"):
        discover(make_shop_logs(), llm=lambda *_: response)
