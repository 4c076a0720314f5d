"""Training on labels that the data does not have."""

import logging
from pathlib import Path
from types import SimpleNamespace

import pytest

import hf_mtslu
from hf_mtslu import InputError
from hf_mtslu.data.annotations import convert_to_dicts
from hf_mtslu.data.source import open_data
from hf_mtslu.training.corpus import read_corpus
from hf_mtslu.training.options import Options
from hf_mtslu.training.pseudo_labels import add_pseudo_labels

SAMPLES = Path(__file__).parents[2] / "examples" / "data"
SAMPLE = list(open_data(SAMPLES / "conversations.jsonl").read("train"))


def strip_all_labels(conversations):
    return [
        {"messages": [{key: message[key] for key in ("role", "content")} for message in item["messages"]]}
        for item in conversations
    ]


def prepare_corpus(*data, **options):
    corpus = read_corpus([open_data(item) for item in data])
    schema, rules = add_pseudo_labels(corpus, Options(preset="fast", **options))
    splits = SimpleNamespace(train=convert_to_dicts(corpus.train), validation=convert_to_dicts(corpus.validation))
    return splits, schema, rules


@pytest.mark.slow
def test_a_student_learns_its_teachers_labels_from_unlabelled_text(get_checkpoint, tiny_data, tmp_path):
    options = {"encoder": "none", "epochs": 60, "learning_rate": 0.008, "mixed_precision": "no"}
    directory = hf_mtslu.train(
        strip_all_labels(tiny_data), output=tmp_path / "student", teacher=get_checkpoint("accurate"), **options
    )
    scores = hf_mtslu.evaluate(directory, tiny_data)
    assert (scores["frame"]["accuracy"], scores["values"]["f1"]) == (1, 1)
    assert str(get_checkpoint("accurate")) not in (directory / "README.md").read_text()


def test_existing_labels_win_and_validation_has_no_pseudo_labels(get_checkpoint, tiny_data):
    labelled = [
        [{"role": "user", "content": f"I want to book a table {index}", "intent": "mine"}] for index in range(20)
    ]
    corpus, schema, _ = prepare_corpus(labelled, strip_all_labels(tiny_data), teacher=get_checkpoint())
    assert {(item["messages"][0]["intent"], item["messages"][0]["topic"]) for item in corpus.train[:18]} == {
        ("mine", "food")
    }
    assert [item["messages"][0].keys() for item in corpus.validation] == [{"role", "content", "intent"}] * 2
    assert len(corpus.train) == 18 + len(tiny_data)
    assert schema.labels["intent"] == ["book_table", "book_taxi", "mine"]


def test_a_student_parses_dates_with_its_teachers_rules():
    _, schema, rules = prepare_corpus(
        [[{"role": "user", "content": "Find a bus to Fresno for tomorrow"}]], teacher="assistant"
    )
    assert rules["slots"]["departure_date"]["type"] == "date"
    assert schema.roles["values"] == ["user"]


def test_unlabelled_text_is_unused_without_a_teacher(tiny_data, caplog):
    with pytest.raises(InputError, match=r"no labelled message.*--teacher"):
        prepare_corpus(tiny_data, strip_all_labels(tiny_data))
    with caplog.at_level(logging.INFO, "hf_mtslu"):
        corpus, *_ = prepare_corpus(tiny_data + strip_all_labels(tiny_data[:1]))
    assert len(corpus.train) == len(tiny_data)
    assert "left out" in caplog.text


@pytest.mark.slow
def test_example_lines_label_the_logs():
    corpus, schema, _ = prepare_corpus(SAMPLES / "topics.csv", strip_all_labels(SAMPLE))
    labelled_by_text = {ascii(strip_all_labels([item])): item["messages"] for item in corpus.train}
    pairs = [
        pair
        for item in SAMPLE
        for pair in zip(item["messages"], labelled_by_text[ascii(strip_all_labels([item]))], strict=True)
    ]
    assert sum(expected["topic"] == actual["topic"] for expected, actual in pairs) > 0.85 * len(pairs)
    assert (schema.roles["topic"], schema.reads_history) == (["user", "assistant"], True)


@pytest.mark.slow
def test_example_lines_alone_give_both_speakers_a_topic_in_context(tmp_path):
    directory = hf_mtslu.train(SAMPLES / "topics.csv", output=tmp_path / "model", epochs=4)
    scores = hf_mtslu.evaluate(directory, SAMPLE)["topic"]
    assert scores["count"] == sum(len(item["messages"]) for item in SAMPLE)
    assert scores["accuracy"] > 0.7


def test_a_teacher_of_another_domain_is_refused():
    with pytest.raises(InputError, match="100% of the messages out of scope"):
        prepare_corpus([[{"role": "user", "content": "xkqj vbnm wrtp"}]], teacher="assistant")


def test_two_spellings_of_a_label_get_a_warning(caplog):
    prepare_corpus([[{"role": "user", "content": "a visit", "intent": name}] for name in ("Book visit", "book_visit")])
    assert "'Book visit' and 'book_visit' are learnt as different labels" in caplog.text


@pytest.mark.slow
def test_out_of_scope_examples_are_learned(tiny_data, tmp_path):
    """These use only words of the corpus, so nothing else would flag them."""
    out_of_scope = ["I want to eat a taxi", "I want to book a city", "Get me a taxi from the table please"]
    table = tmp_path / "strays.csv"
    table.write_text("Text,Out of scope\n" + "".join(f"{text},TRUE\n" for text in out_of_scope * 3))
    options = {"encoder": "none", "epochs": 80, "learning_rate": 0.008, "mixed_precision": "no"}
    nlu = hf_mtslu.load(hf_mtslu.train(tiny_data, table, output=tmp_path / "model", **options))
    assert [result["out_of_scope"] for result in nlu(out_of_scope)] == [True] * 3
    assert not any(results[0]["out_of_scope"] for results in nlu(tiny_data))


@pytest.mark.slow
def test_out_of_scope_examples_get_no_labels_from_a_teacher_or_from_lines(get_checkpoint, tiny_data):
    out_of_scope = [[{"role": "user", "content": f"zzz qqq {index}", "out_of_scope": True}] for index in range(40)]
    for corpus, *_ in (
        prepare_corpus(out_of_scope, tiny_data, teacher=get_checkpoint()),
        prepare_corpus(out_of_scope, SAMPLES / "topics.csv"),
    ):
        assert [item["messages"] for item in corpus.train[:40]] == out_of_scope
        assert len(corpus.train) > 40
    assert len(corpus.train) > 300  # the example lines were still recognized as topic lines


@pytest.mark.parametrize(
    "label", [{"intent": "play"}, {"slots": [{"slot": "genre", "start": 5, "end": 9, "value": "jazz"}]}]
)
def test_a_models_flag_on_a_corrected_result_is_ignored(caplog, label):
    corrected = {"role": "user", "content": "Play jazz", **label}
    with caplog.at_level(logging.INFO, "hf_mtslu"):
        corpus, *_ = prepare_corpus([[corrected | {"out_of_scope": True}]])
    assert corpus.train == [{"messages": [corrected]}]
    assert "count as in scope" in caplog.text
