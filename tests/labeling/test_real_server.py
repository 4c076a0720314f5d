"""Labelling end to end, through llama.cpp's server. The model is too small for its accuracy to be asserted."""

import json

import jsonschema
import pytest
from llama_server import API_KEY, start_llama_server

import hf_mtslu
from hf_mtslu import InputError
from hf_mtslu.data.source import open_data
from hf_mtslu.labeling.label_set import LabelSet
from hf_mtslu.labeling.llm.prompt import build_response_schema

pytestmark = pytest.mark.slow

TEXT = "A large pizza please"
SCHEMA = """
intents: {order_pizza: {}, get_weather: {}}
slots: {size: {choices: [small, large]}}
"""


@pytest.fixture
def url(tmp_path):
    with start_llama_server(tmp_path) as url:
        yield url


def test_errors_are_explained_and_a_response_follows_the_schema_and_is_cached(url, tmp_path, monkeypatch):
    schema, output, logs = tmp_path / "schema.yml", tmp_path / "out.xlsx", [[{"role": "user", "content": TEXT}]]
    schema.write_text(SCHEMA)
    options = {"schema": schema, "output": output, "llm": url, "llm_model": "smol", "llm_options": {"max_tokens": 160}}
    monkeypatch.setenv("MTSLU_LLM_KEY", "another-key")
    with pytest.raises(InputError, match="check that the key"):
        hf_mtslu.label(logs, **options)
    monkeypatch.setenv("MTSLU_LLM_KEY", API_KEY)
    with pytest.raises(InputError, match="check the URL"):
        hf_mtslu.label(logs, **options | {"llm": f"{url}/v2"})

    first, second = (hf_mtslu.label(logs, **options) for _ in range(2))
    assert (first["requests"], second["requests"], second["labelled_by"]) == (1, 0, {"llm": 1})
    assert min(first["tokens"]["prompt"], first["tokens"]["completion"]) > 20
    # Without structured output, this model only repeats the message.
    response = json.loads(json.loads((tmp_path / "out.xlsx.answers").read_text())["answer"])
    jsonschema.validate(response, build_response_schema(LabelSet.from_data(open_data(schema))))
    [conversation] = open_data(output).read("train")
    [message], entry = conversation["messages"], response["messages"][0]
    assert message.get("intent") == (None if entry["out_of_scope"] else entry["intent"])
