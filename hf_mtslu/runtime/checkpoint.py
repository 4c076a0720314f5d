"""Finds a checkpoint's files and reads its config, with no torch and none of its code."""

import json
import os
import re
import zlib
from pathlib import Path
from typing import Any

from ..remote_code.errors import InputError
from ..remote_code.label_config import GRAPH_FILE, TOKENIZER_FILE, VALUES_FILE, LabelConfig, check_format
from ..remote_code.migrations import check_value_rules, migrate_config

CONFIG_FILE, WEIGHTS_FILE, CARD_FILE = "config.json", "model.safetensors", "README.md"
RUNTIME_FILES = [CONFIG_FILE, WEIGHTS_FILE, GRAPH_FILE, TOKENIZER_FILE, VALUES_FILE]
# The prefix of the graph's checksum of the value rules. A graph of format 1 has none.
VALUES_CHECKSUM_PREFIX = "values-crc32:"
STARTERS = ("assistant", "chat")


def find_checkpoint(model: str | os.PathLike[str], revision: str | None = None) -> Path:
    """Returns the directory of a local checkpoint or a starter, or downloads a Hub repository's runtime files."""
    if not isinstance(model, str | os.PathLike):
        raise InputError(
            f"a model is named by a directory, a Hub repository or a starter, not by {type(model).__name__}"
        )
    name, directory = os.fspath(model), Path(model).expanduser()
    if name in STARTERS and not is_checkpoint(directory):
        directory = Path(__file__).parent.parent / "starters" / name
    if directory.exists():
        if revision is not None:
            raise InputError(f"a revision applies to a Hub repository, and {name} is on this machine; leave it out")
        return directory.resolve()
    if not isinstance(model, str) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise InputError(
            f"there is no model {name!r}; name a checkpoint's directory, a Hub repository such as user/model, "
            f"or a starter: {', '.join(STARTERS)}"
        )
    return _download_checkpoint(name, revision)


def _download_checkpoint(repository: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        directory = Path(snapshot_download(repository, revision=revision, allow_patterns=RUNTIME_FILES))
        if other_files := [
            name for name in _get_data_files(_read_raw_config(directory) or {}) if name not in RUNTIME_FILES
        ]:
            snapshot_download(repository, revision=directory.name, allow_patterns=other_files)
        return directory
    except Exception as error:  # the HTTP client's errors are no OSError
        raise InputError(
            f"{repository} is not a directory here, and could not be fetched from the Hub "
            f"({str(error).splitlines()[0]}); "
            "check the name and the revision, and run `hf auth login` if it is private"
        ) from None


def _read_raw_config(directory: Path) -> dict[str, Any] | None:
    try:
        config = json.loads((directory / CONFIG_FILE).read_bytes())
    except OSError, ValueError:
        return None
    return config if isinstance(config, dict) and str(config.get("model_type")).startswith("mtslu") else None


def _get_data_files(config: dict[str, Any]) -> list[str]:
    names = config.get("data_files", [TOKENIZER_FILE, VALUES_FILE])
    if not (
        isinstance(names, list) and all(isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name) for name in names)
    ):
        raise InputError(f"{CONFIG_FILE}: 'data_files' must be a list of file names, not {names!r:.80}")
    return names


def is_checkpoint(directory: Path) -> bool:
    return _read_raw_config(directory) is not None


def read_config(directory: Path) -> dict[str, Any]:
    """Returns the config in the current format, after checking that the checkpoint has all its files."""
    config = _read_raw_config(directory)
    if config is None:
        raise InputError(
            f"{directory} is not an hf_mtslu checkpoint: it has no readable {CONFIG_FILE} of one. "
            "Name the directory that `mtslu train` wrote"
        )
    check_format(config.get("format_version"))
    for name in (WEIGHTS_FILE, *_get_data_files(config)):
        if not (directory / name).is_file():
            raise InputError(f"the checkpoint {directory} lacks {name}; copy the whole directory again")
    return migrate_config(config)


def compute_graph_checksum(schema: LabelConfig, weights: bytes, tokenizer: bytes) -> str:
    """Returns a checksum of what a graph depends on. Renaming a label does not change it."""
    heads = [(name, len(labels), name in schema.multi_label) for name, labels in schema.get_class_heads().items()]
    layout = json.dumps([heads, len(schema.get_slot_tags()), schema.tags_keywords, schema.memory_size, schema.encoding])
    return "-".join(f"{zlib.crc32(part):08x}" for part in (weights, tokenizer, layout.encode()))


def compute_values_checksum(value_rules: dict[str, Any]) -> str:
    """Returns a checksum of `value_rules` that does not depend on their file's formatting."""
    return f"{VALUES_CHECKSUM_PREFIX}{zlib.crc32(json.dumps(value_rules, sort_keys=True).encode()):08x}"


def read_value_rules(directory: Path, schema: LabelConfig) -> dict[str, Any]:
    """Returns the content of values.json. `ValueProcessor` validates it in depth."""
    try:
        value_rules = json.loads((directory / VALUES_FILE).read_bytes())
        if not isinstance(value_rules, dict):
            raise ValueError("it is not a JSON object")
        check_value_rules(schema, value_rules)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{directory / VALUES_FILE} is damaged ({error}); copy the checkpoint again") from None
    return value_rules
