"""Assigns the files of a directory to splits."""

import logging
import re
from functools import partial
from pathlib import Path

from ..remote_code.errors import InputError
from . import corpora
from .files import get_base_name, get_suffix, open_bytes
from .read_context import Reader, normalize_split_name
from .readers import READERS_BY_SUFFIX, read_files
from .readers.bot_exports import is_bot_export
from .readers.json_documents import is_rasa_json
from .readers.project import YAML_SUFFIXES, is_project_file
from .readers.schema_documents import read_bot_export
from .readers.yaml_text import MAX_CHARACTERS

logger = logging.getLogger(__name__)

# Files that SGD and `datasets` store beside the conversations.
METADATA_FILE_NAMES = ("schema.json", "dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json")
_DECLARATION_FILE_NAME = re.compile(r"domain|config\.|schema|flows|tools")
_SHARD_SUFFIX = re.compile(r"[-_.]?\d+(-of-\d+(-[0-9a-f]+)?)?$")
_RASA_SECTION = re.compile(rb"""(?m)(?:^\W{0,3}|")(nlu|stories|rules|flows|rasa_nlu_data)"? *:""")
# In a project, a file name gives a split only if its other words are among these: `test_data` does, `test_drive` not.
_GENERIC_WORDS = {"", "data", "set", "nlu", "nlg", "stories", "examples", "conversations", "schema", "split"}
_HEAD_BYTES = 4096


def create_directory_readers(directory: Path) -> dict[str, Reader]:
    """Returns a reader for each split of `directory`."""
    if (directory / "dataset_dict.json").exists() or (directory / "state.json").exists():
        raise InputError(
            f"{directory} was written by save_to_disk; pass datasets.load_from_disk(...) of it from Python"
        )
    if is_bot_export(directory):
        return {"train": partial(read_bot_export, directory)}
    if corpus_readers := corpora.open_local_copy([directory]):
        return corpus_readers
    splits = _assign_splits(directory)
    if not splits:
        raise InputError(
            f"{directory} holds no conversations; expected files such as train.jsonl, validation.csv or test.parquet"
        )
    schema_paths = list(filter(is_project_file, splits.get("train", [])))
    return {split: create_reader(files, [] if split == "train" else schema_paths) for split, files in splits.items()}


def list_project_files(directory: Path) -> list[Path]:
    """Returns the schema, tool and Rasa files of the train split of `directory`."""
    return list(filter(is_project_file, _assign_splits(directory).get("train", [])))


def create_reader(files: list[Path], schema_paths: list[Path]) -> Reader:
    """Returns a reader of `files` under the declarations of `schema_paths`."""
    if not any(map(is_project_file, files)) and (corpus_readers := corpora.open_local_copy(files)):
        return next(iter(corpus_readers.values()))
    return lambda context: read_files(files, context, schema_paths)


def _assign_splits(directory: Path) -> dict[str, list[Path]]:
    if any(map(is_project_file, _list_files_recursively(directory / "data"))):
        return _assign_project_splits(directory)
    files = _list_files(directory)
    has_split_directories = any(
        entry.name == "data" or normalize_split_name(entry.name) for entry in directory.iterdir()
    )
    if all(map(is_project_file, files)) and not has_split_directories:
        nested = _list_files_recursively(directory)
        return _group_by_name(
            [file for file in nested if is_project_file(file) and not _is_rasa_settings(file)], directory
        )
    schemas = [
        file for file in files if is_project_file(file) and not _get_named_split(file) and not _is_rasa_settings(file)
    ]
    splits = _find_named_splits(directory, schemas)
    if not splits and (directory / "data").is_dir():
        splits = _assign_splits(directory / "data")
    if splits:
        return splits | ({"train": [*schemas, *splits.get("train", [])]} if schemas else {})
    if len(files) - len(schemas) > 1:
        logger.info("%s has no train, validation or test file; reading its %d files as one.", directory, len(files))
    return {"train": files} if files else {}


def _is_data_file(path: Path) -> bool:
    # Excel keeps a lock file named ~$... beside an open workbook.
    if path.name.startswith((".", "~$")) or get_suffix(path) not in READERS_BY_SUFFIX or not path.is_file():
        return False
    return path.name not in METADATA_FILE_NAMES or is_project_file(path)


def _get_natural_sort_key(path: Path) -> str:
    """Returns a key that sorts `calls2.csv` before `calls10.csv`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name)


def _list_files(directory: Path) -> list[Path]:
    if (directory / "seq.in").is_file():
        return [directory / "seq.in"]
    return sorted(filter(_is_data_file, directory.iterdir()), key=_get_natural_sort_key)


def _list_files_recursively(directory: Path) -> list[Path]:
    return sorted(
        file
        for file in directory.rglob("*")
        if not any(part.startswith(".") for part in file.relative_to(directory).parts) and _is_data_file(file)
    )


def _is_rasa_settings(path: Path) -> bool:
    return get_base_name(path).stem in ("endpoints", "credentials")


def _split_name(path: Path) -> list[str]:
    return re.split(r"[^a-z]+", get_base_name(path).stem)


def _get_named_split(path: Path) -> str | None:
    """Returns the split that the name of a project file gives, if any."""
    words = [word for word in _split_name(path) if word not in _GENERIC_WORDS]
    return normalize_split_name(words[0]) if len(words) == 1 else None


def _find_rasa_sections(path: Path) -> set[bytes]:
    """Returns the training sections that a project file has, without parsing it."""
    if not is_project_file(path):
        return set()
    with open_bytes(path) as stream:
        data = stream.read(MAX_CHARACTERS).replace(b"\0", b"")
    is_rasa_format = get_suffix(path) in YAML_SUFFIXES or is_rasa_json(data)
    return set(_RASA_SECTION.findall(data)) if is_rasa_format else set()


def _is_test_stories(path: Path) -> bool:
    """Applies Rasa's rule: a file of stories whose name starts with `test_`. A file with NLU data is not one."""
    return path.name.startswith("test_") and {b"stories"} <= _find_rasa_sections(path) <= {b"stories", b"rules"}


def _holds_messages(path: Path) -> bool:
    with open_bytes(path) as stream:
        return get_suffix(path) == ".jsonl" and b'"role"' in stream.read(_HEAD_BYTES)


def _assign_project_splits(directory: Path) -> dict[str, list[Path]]:
    """Assigns the files of a project whose `data/` has a schema or Rasa data."""
    files = _list_files_recursively(directory / "data")
    if any(map(_find_rasa_sections, files)):
        # Rasa trains on every NLU file under `data/`, whatever its name, and ignores files of other formats.
        splits: dict[str, list[Path]] = {}
        rasa_files = [file for file in files if get_suffix(file) in YAML_SUFFIXES or _find_rasa_sections(file)]
        for file in rasa_files:
            splits.setdefault("test" if _is_test_stories(file) else "train", []).append(file)
        for split, logs in _group_by_name(
            [file for file in files if _holds_messages(file)], directory / "data"
        ).items():
            splits.setdefault(split, []).extend(logs)
        if skipped := [file.name for file in files if file not in rasa_files and not _holds_messages(file)]:
            logger.warning("%s: not Rasa data, and not read: %s.", directory / "data", ", ".join(skipped))
    else:
        splits = _group_by_name(files, directory / "data")
    declarations = [file for file in _list_files(directory) if _DECLARATION_FILE_NAME.match(file.name.lower())]
    declarations += _list_files_recursively(directory / "domain")
    splits["train"] = [*filter(is_project_file, declarations), *splits.get("train", [])]
    splits["test"] = [
        *splits.get("test", []),
        *filter(_find_rasa_sections, _list_files_recursively(directory / "tests")),
    ]
    return {split: paths for split, paths in splits.items() if paths}


def _group_by_name(files: list[Path], directory: Path) -> dict[str, list[Path]]:
    """Groups `files` by the split in their path. A file with none is training data."""
    splits: dict[str, list[Path]] = {}
    for file in files:
        names = ["test" if name == "tests" else name for name in file.relative_to(directory).parts[:-1]]
        if is_project_file(file):
            names.append("test" if _is_test_stories(file) else _get_named_split(file) or "")
        else:
            names += _split_name(file)
        splits.setdefault(next(filter(None, map(normalize_split_name, names)), "train"), []).append(file)
    if markdown := [file.name for file in directory.rglob("*.md") if file.stem.lower() != "readme"]:
        logger.warning("%s: Markdown is not read (%s); `rasa data convert` makes YAML.", directory, ", ".join(markdown))
    return splits


def _find_named_splits(directory: Path, schemas: list[Path]) -> dict[str, list[Path]]:
    """Prefers `train.csv` or `train/` to shards such as `train-00001.parquet`, and those to `calls_train.csv`."""
    entries = [
        entry
        for entry in sorted(directory.iterdir(), key=_get_natural_sort_key)
        if (_is_data_file(entry) and entry not in schemas)
        or (entry.is_dir() and normalize_split_name(entry.name) and _list_files(entry))
    ]
    exact_rank, shard_rank, partial_rank = range(3)
    candidates: dict[str, dict[int, list[Path]]] = {}
    for entry in entries:
        stem, named_splits = get_base_name(entry).stem, set(filter(None, map(normalize_split_name, _split_name(entry))))
        if len(named_splits) == 1:
            is_shard = normalize_split_name(_SHARD_SUFFIX.sub("", stem))
            rank = exact_rank if normalize_split_name(stem) else shard_rank if is_shard else partial_rank
            candidates.setdefault(named_splits.pop(), {}).setdefault(rank, []).append(entry)
    splits = {}
    for split, entries_by_rank in candidates.items():
        selected = entries_by_rank[min(entries_by_rank)]
        if len(selected) > 1 and min(entries_by_rank) != shard_rank:
            raise InputError(
                f"{directory}: both {selected[0].name} and {selected[1].name} could be the {split} split; keep one"
            )
        splits[split] = [file for entry in selected for file in (_list_files(entry) if entry.is_dir() else [entry])]
        entries = [entry for entry in entries if entry not in selected]
    if splits and entries:
        logger.warning("%s: not in any split, and not read: %s.", directory, ", ".join(entry.name for entry in entries))
    return splits
