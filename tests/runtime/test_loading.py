import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hf_mtslu
from hf_mtslu import InputError
from hf_mtslu.cli.main import main
from hf_mtslu.remote_code.label_config import FORMAT_VERSION
from hf_mtslu.runtime.checkpoint import STARTERS, find_checkpoint


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(find_checkpoint("assistant"), tmp_path / "model")


def test_loading_imports_no_torch_and_runs_none_of_the_checkpoints_code(copy):
    (copy / "modeling_memory.py").write_text("raise SystemExit(3)")
    heavy = ["torch", "transformers", "datasets", "huggingface_hub", "dateutil"]
    code = f"import sys, hf_mtslu; hf_mtslu.load(sys.argv[1])('Play jazz'); print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code, copy], text=True) == "set()\n"


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_is_12_megabytes_at_most(name):
    assert sum(path.stat().st_size for path in find_checkpoint(name).iterdir()) <= 12_000_000


@pytest.mark.parametrize("name", ["model.onnx", "model.safetensors"])
def test_a_graph_of_other_weights_is_refused(copy, name):
    shutil.copy(find_checkpoint("chat") / name, copy)
    with pytest.raises(InputError, match=r"does not belong.*mtslu export"):
        hf_mtslu.load(copy)


@pytest.mark.parametrize("name", ["model.onnx", "model.safetensors", "tokenizer.json", "values.json", "config.json"])
def test_a_cut_or_missing_file_is_refused(copy, name):
    content = (copy / name).read_bytes()
    (copy / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(InputError):
        hf_mtslu.load(copy)
    (copy / name).unlink()
    with pytest.raises(InputError, match="ONNX graph" if name == "model.onnx" else name):
        hf_mtslu.load(copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | {"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match="upgrade hf_mtslu"):
        hf_mtslu.load(copy)


def test_an_unknown_name_lists_the_starters():
    with pytest.raises(InputError, match="assistant, chat"):
        hf_mtslu.load("asistant")


@pytest.mark.parametrize(
    "content",
    ["", "null", "[]", '"slots"', "{}", '{"slotz": {}, "synonyms": {}}', pytest.param("[" * 10**6, id="deep")],
)
def test_damaged_value_rules_of_format_1_are_refused(tmp_path, content):
    directory = shutil.copytree(Path(__file__).parents[1] / "stored/1/fast", tmp_path / "model")
    (directory / "values.json").write_text(content)
    with pytest.raises(InputError, match=r"values\.json is damaged"):
        hf_mtslu.load(directory)


def test_changed_value_rules_are_refused_until_they_are_exported(tmp_path):
    directory = shutil.copytree(Path(__file__).parents[1] / "stored/1/fast", tmp_path / "model")
    rules, graph = directory / "values.json", directory / "model.onnx"
    graph.chmod(0o600)
    assert main(["export", str(directory)]) == 0
    assert graph.stat().st_mode & 0o777 == 0o600
    rules.write_text(json.dumps(json.loads(rules.read_text()), indent=2))
    before = hf_mtslu.load(directory)("Lima")
    rules.write_text(rules.read_text().replace('"synonyms": {}', '"synonyms": {"big apple": "New York"}'))
    with pytest.raises(InputError, match=r"values\.json .* has changed .*mtslu export"):
        hf_mtslu.load(directory)
    assert main(["export", str(directory)]) == 0
    assert hf_mtslu.load(directory)("Lima") == before


@pytest.mark.parametrize(
    ("library", "version", "attribute"),
    [("tokenizers", "1.0.0", "Tokenizer"), ("onnxruntime", "1.9.0", "SessionOptions")],
)
def test_a_library_of_the_wrong_version_is_named(monkeypatch, capsys, library, version, attribute):
    hf_mtslu.load()
    monkeypatch.setattr(f"{library}.{attribute}", object)
    with pytest.raises(ImportError, match=f"installed version of {library}"):
        hf_mtslu.load()
    monkeypatch.setattr(f"{library}.__version__", version)
    assert main(["demo"]) == 1
    errors = capsys.readouterr().err
    assert f"{library} {version} is installed" in errors and f'pip install "{library}' in errors
    assert "damaged" not in errors
