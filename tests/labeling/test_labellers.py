"""A pseudo-label keeps its labeller until a person changes or confirms it, and training weights it accordingly."""

import csv
import json
import zipfile
from types import SimpleNamespace

import pytest

import hf_mtslu
from hf_mtslu import InputError
from hf_mtslu.cli.main import main
from hf_mtslu.data.annotations import (
    chain_messages,
    convert_to_dicts,
)
from hf_mtslu.data.labellers import get_labeller
from hf_mtslu.data.source import open_data
from hf_mtslu.labeling.pseudo_labels import extract_pseudo_labels
from hf_mtslu.remote_code.label_config import LabelConfig
from hf_mtslu.training.collator import _sample_labels_by_weight
from hf_mtslu.training.corpus import read_corpus
from hf_mtslu.training.matcher.examples import collect_examples, select_labelled_messages

TEXTS = [
    "Find me a Thai place in Salem for two",
    "What is the weather in Reno tomorrow?",
    "Send $20 to Ann and $30 to Bob",
    "Not Friday, a bus to Fresno after six",
    "=zq xv ploop wug",
]
LOGS = [[{"role": "user", "content": text, "timestamp": "2027-02-01T09:00:00"}] for text in TEXTS]


def read_messages(data):
    return {
        item["content"]: item for conversation in open_data(data).read("train") for item in conversation["messages"]
    }


def edit_cells(path, **changes):
    """Edits the CSV file. `changes` maps a column to the index of a text and the new cell of its row."""
    with path.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for column, (number, cell) in changes.items():
        next(row for row in rows if row["content"] == TEXTS[number])[column] = cell
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.tsv", "a.xlsx"])
def test_unedited_pseudo_labels_keep_their_labeller_in_every_format(starter, tmp_path, name):
    hf_mtslu.label(LOGS, model=starter, output=tmp_path / name)
    assert main(["convert", str(tmp_path / name), "-o", str(tmp_path / "b.xlsx")]) == 0
    read = read_messages(tmp_path / "b.xlsx")
    assert [get_labeller(read[text]) for text in TEXTS] == ["model"] * 5
    assert [read[text]["intent"] for text in TEXTS] == [result["intent"] for result in starter(TEXTS)]


def test_a_changed_or_confirmed_row_is_a_persons(starter, tmp_path):
    path = tmp_path / "next.csv"
    hf_mtslu.label(LOGS, model=starter, output=path)
    edit_cells(path, intent=(0, "dine"), labelled_by=(2, "Person"), out_of_scope=(1, "TRUE"))
    read = read_messages(path)
    assert [get_labeller(read[text]) for text in TEXTS] == ["person"] * 3 + ["model"] * 2
    assert (read[TEXTS[1]]["out_of_scope"], "intent" in read[TEXTS[1]]) == (True, False)
    before = path.read_bytes()
    with pytest.raises(InputError, match="labels that a person gave"):
        hf_mtslu.label(LOGS, model=starter, output=path)
    assert path.read_bytes() == before
    assert hf_mtslu.label(LOGS, model=starter, output=path, overwrite=True)["labelled_by"] == {"model": 5}


def test_a_changed_line_is_a_persons_and_a_result_has_no_labeller(starter, tmp_path):
    hf_mtslu.label(LOGS[:1], model=starter, output=tmp_path / "next.jsonl")
    conversation = json.loads((tmp_path / "next.jsonl").read_text())
    conversation["messages"][0]["slots"].pop()
    [message] = read_messages([conversation]).values()
    assert message["labelled_by"] == "person"
    assert "labelled_by" not in starter(message)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xlsx"])
def test_predictions_are_read_back_as_a_models(write_lines, tmp_path, capsys, name):
    logs = write_lines("logs.jsonl", [{"messages": item} for item in LOGS])
    assert main(["predict", str(logs), "--model", "assistant"]) == 0
    (tmp_path / "results.jsonl").write_text(capsys.readouterr().out)
    assert main(["convert", str(tmp_path / "results.jsonl"), "-o", str(tmp_path / name)]) == 0
    assert {get_labeller(item) for item in read_messages(tmp_path / name).values()} == {"model"}
    assert collect_labellers(read_corpus([open_data(tmp_path / name)], hold_out=False).train) == {"model"}


def test_a_corrected_prediction_is_a_persons_and_loses_its_derived_state(write_lines, tmp_path):
    result = {"role": "user", "intent": "ask", "scores": {"intent": 0.5}, "dialogue_state": {"a": "b"}, "requests": []}
    results = write_lines("results.jsonl", [{"messages": [result | {"content": text}]} for text in TEXTS[:3]])
    assert main(["convert", str(results), "-o", str(tmp_path / "a.csv")]) == 0
    edit_cells(tmp_path / "a.csv", intent=(0, "dine"), labelled_by=(1, "Ann"))
    training_messages = read_messages(
        convert_to_dicts(read_corpus([open_data(tmp_path / "a.csv")], hold_out=False).train)
    )
    actual = [
        (get_labeller(training_messages[text]), training_messages[text].get("dialogue_state")) for text in TEXTS[:3]
    ]
    assert actual == [("person", None), ("person", {"a": "b"}), ("model", None)]


@pytest.mark.parametrize("is_learned", [False, True])
def test_only_a_learned_state_and_requests_become_pseudo_labels(is_learned):
    labels = {"dialogue_state": {"city": "Oslo"}, "requests": ["price"]}
    result = {"role": "user", "content": "Oslo", "intent": "ask", "task": "ask", "missing": [], **labels}
    roles = {"dialogue_state": ["user"], "requests": ["user"] * is_learned}
    nlu = SimpleNamespace(
        schema=LabelConfig(roles=roles), value_rules={"dialogue": {"tracker": {}} if is_learned else {}}
    )
    guesses = extract_pseudo_labels({"messages": [result, result | {"role": "assistant"}]}, nlu)
    assert guesses == {0: {"intent": "ask"} | (labels if is_learned else {}), 1: {"intent": "ask"}}


def test_a_deleted_column_confirms_nothing(starter, tmp_path):
    hf_mtslu.label(LOGS[:1], model=starter, output=tmp_path / "next.jsonl")
    conversation = json.loads((tmp_path / "next.jsonl").read_text())
    del conversation["messages"][0]["slots"]
    assert [get_labeller(item) for item in read_messages([conversation]).values()] == ["model"]


def test_a_workbook_has_drop_down_lists(starter, tmp_path):
    hf_mtslu.label(LOGS, model=starter, pick=3, output=tmp_path / "next.xlsx")
    with zipfile.ZipFile(tmp_path / "next.xlsx") as book:
        sheet, lists = (book.read(f"xl/worksheets/sheet{number}.xml").decode() for number in (1, 2))
    intents = starter.schema.labels["intent"]
    assert f"<formula1>choices!$A$1:$A${len(intents)}</formula1>" in sheet
    assert 'sqref="D2:D4"' in sheet
    assert all(f">{name}<" in lists for name in [*intents, "person"])
    assert len(read_messages(tmp_path / "next.xlsx")) == 3


def test_a_model_is_not_scored_on_its_pseudo_labels(starter, tmp_path):
    path = tmp_path / "next.csv"
    hf_mtslu.label(LOGS, model=starter, output=path)
    assert "agreement with a model" in hf_mtslu.evaluate(starter, path)["warning"]
    edit_cells(path, intent=(1, "FindBus"))
    scores = hf_mtslu.evaluate(starter, path)
    assert (scores["intent"]["accuracy"], "4 messages are not scored" in scores["warning"]) == (0, True)


def build_conversations(count, labeller, turns=1):
    message = {"role": "user", "intent": "ask", "labelled_by": labeller}
    return [[message | {"content": f"{labeller} {index} {turn}"} for turn in range(turns)] for index in range(count)]


def collect_labellers(conversations):
    return {message.labeller for message in chain_messages(conversations) if message.is_labelled}


def test_validation_has_no_pseudo_labels_if_people_labelled_enough():
    mixed = [
        item + pseudo_labelled
        for item, pseudo_labelled in zip(
            build_conversations(40, "person"), build_conversations(40, "model"), strict=True
        )
    ]
    corpus = read_corpus([open_data(mixed + build_conversations(100, "llm", 2))])
    assert (collect_labellers(corpus.validation), len(corpus.validation)) == ({"person"}, 14)
    full_corpus = corpus.merge_holdout()
    weights = {(item.labeller, item.weight) for item in select_labelled_messages(full_corpus.train)}
    assert weights == {("person", 1), ("llm", 0.8), ("model", 0.5)}
    assert (len(select_labelled_messages(full_corpus.train)), full_corpus.validation) == (280, [])


def test_validation_on_pseudo_labels_gets_a_warning(caplog):
    corpus = read_corpus(
        [
            open_data(build_conversations(50, "person")),
            open_data(build_conversations(50, "llm", 2) + build_conversations(50, "model", 2)),
        ]
    )
    assert collect_labellers(corpus.validation) == {"person", "llm"}
    assert "agreement" in caplog.text


def test_discovered_logs_are_not_downweighted_against_their_examples():
    logs = [{"discovered": True, "messages": item} for item in build_conversations(200, "model")]
    corpus = read_corpus([open_data(build_conversations(50, "person")), open_data(logs)])
    assert collect_labellers(corpus.validation) == {"person", "model"}
    assert not any(item.weight < 1 for item in select_labelled_messages(corpus.train))


def test_labels_from_a_single_labeller_have_full_weight():
    assert not any(
        item.weight < 1
        for item in select_labelled_messages(read_corpus([open_data(build_conversations(20, "llm"))]).train)
    )


def test_a_pseudo_label_flagged_out_of_scope_is_not_trained_on():
    out_of_scope = {"role": "user", "content": "wug", "out_of_scope": True}
    data = [[out_of_scope | {"intent": "ask", "labelled_by": "model"}], [out_of_scope | {"labelled_by": "llm"}]]
    corpus = read_corpus([open_data(data)])
    assert [item.messages[0].labeller for item in corpus.train] == ["llm"]


def test_a_weight_is_the_fraction_of_batches_that_have_the_label():
    messages = select_labelled_messages(
        read_corpus(
            [open_data(build_conversations(50, "person") + build_conversations(400, "model"))], hold_out=False
        ).train
    )
    kept = [message.is_labelled for message in _sample_labels_by_weight(messages)]
    assert (sum(kept[:50]), 170 < sum(kept[50:]) < 230) == (50, True)


def test_a_persons_label_overrides_pseudo_labels_of_the_same_text():
    pseudo_labelled = {"role": "user", "content": "Hold on", "intent": "stop", "labelled_by": "model"}
    data = [[pseudo_labelled]] * 3 + [
        [{"role": "user", "content": "hold on!", "intent": "wait"}],
        [pseudo_labelled | {"content": "End"}],
    ]
    conversations = read_corpus([open_data(data)], hold_out=False).train
    examples = collect_examples(conversations, LabelConfig(labels={"intent": ["stop", "wait"]}), {}, 0)
    assert (examples.targets[:2, :2].tolist(), examples.weights[:2].tolist()) == ([[0, 1], [1, 0]], [1, 0.5])
