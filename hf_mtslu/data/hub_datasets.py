"""Opens a Hugging Face Hub dataset, named `owner/name` or `owner/name:config`, with this package's file readers."""

import glob
import logging
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from ..remote_code.errors import InputError
from .directories import METADATA_FILE_NAMES, create_reader
from .files import get_suffix
from .read_context import Origin, ReadContext, Reader, Record, normalize_split_name, wrap_parse_errors
from .readers import READERS_BY_SUFFIX

logger = logging.getLogger(__name__)

# The patterns with which `datasets` infers splits from file names. A test compares the two.
_SHARD_NAME = re.compile(r"data/([^/]+)-[0-9]{5}-of-[0-9]{5}[^/]*\.[^/]*")
_SPLIT_WORDS = {
    "train": "train|training",
    "validation": "validation|valid|dev|val",
    "test": "test|testing|eval|evaluation",
}
_DIRECTORY_NAME_TEMPLATE = r"(^|/|[-._ 0-9])({})([-._ 0-9][^/]*)?/"
_FILE_NAME_TEMPLATE = r"(^|/|[-._ 0-9])({})[-._ 0-9][^/]*$"


def open_hub_dataset(name: str) -> Origin:
    from huggingface_hub import DatasetCard

    repository, _, config = name.partition(":")
    snapshot_directory = _download_snapshot(repository, ["README.md"])
    names = _list_file_names(repository, snapshot_directory)
    card: dict[str, Any] = {}
    with wrap_parse_errors(f"the card of {repository}", "a dataset card"):
        if (snapshot_directory / "README.md").exists():
            card = DatasetCard.load(snapshot_directory / "README.md").data.to_dict()
        configs = {str(entry["config_name"]): entry for entry in card.get("configs") or []} or {"default": {}}
        default = next((key for key, entry in configs.items() if entry.get("default")), "default")
        config = config or (default if len(configs) > 1 else next(iter(configs)))
        if config not in configs:
            config_names = ", ".join(configs)
            raise InputError(f"choose a configuration of {repository}, as in {repository}:NAME; it has {config_names}")
        files = resolve_split_files(configs[config], names)
    split_names = {
        hub_split: _normalize_split(hub_split)
        for hub_split in sorted(files, key=lambda hub_split: not normalize_split_name(hub_split))
    }
    readers: dict[str, Reader] = {}
    for hub_split, split in split_names.items():
        split = split or ("train" if len(files) == 1 else None)
        if split is None or split in readers:
            logger.warning("The split %s of %s is not read.", hub_split, name)
        else:
            readers[split] = partial(_read_split, repository, hub_split, files[hub_split])
    if not readers:
        raise InputError(f"{name} has no train, validation or test files in a format that is read")
    return Origin(name, readers, _get_licence(card))


def _normalize_split(hub_split: str) -> str | None:
    words = re.split(r"[\W_]+", hub_split.lower())
    return next(
        (split for word in words for split, pattern in _SPLIT_WORDS.items() if re.fullmatch(pattern, word)), None
    )


def _get_licence(card: dict[str, Any]) -> str | None:
    licences = card.get("license") or []
    return ", ".join(map(str, licences if isinstance(licences, list) else [licences])) or None


def resolve_split_files(config: dict[str, Any], names: list[str]) -> dict[str, list[str]]:
    """Returns the files of each split among `names`, as `datasets` selects them for the card's `config`."""
    base = PurePosixPath(str(config.get("data_dir") or "").strip("/"))
    relative_paths = [path.relative_to(base) for path in map(PurePosixPath, sorted(names)) if path.is_relative_to(base)]
    data_files = config.get("data_files")
    if data_files is None:
        readable = [path for path in relative_paths if get_suffix(Path(path)) in READERS_BY_SUFFIX]
        splits = _infer_splits(_match_paths(readable, ["**"]))
    else:
        if isinstance(data_files, list) and all(isinstance(entry, dict) for entry in data_files):
            data_files = {entry["split"]: entry["path"] for entry in data_files}
        patterns = data_files if isinstance(data_files, dict) else {"train": data_files}
        splits = {
            split: _match_paths(relative_paths, [globs] if isinstance(globs, str) else globs)
            for split, globs in patterns.items()
        }
    return {str(split): [str(base / file) for file in files] for split, files in splits.items()}


def _match_paths(paths: list[PurePosixPath], patterns: list[str]) -> list[str]:
    """Returns the paths that match `patterns`. A wildcard matches no hidden file, card or metadata file."""

    def is_match(path: PurePosixPath, pattern: PurePosixPath) -> bool:
        is_hidden = any(part.startswith((".", "__")) and part not in pattern.parts for part in path.parts)
        is_data = get_suffix(Path(path)) in (*READERS_BY_SUFFIX, ".txt") and path.name not in (
            *METADATA_FILE_NAMES,
            "config.json",
        )
        return path.full_match(pattern) and not is_hidden and (is_data or path.name == pattern.name)

    matches = (str(path) for pattern in map(PurePosixPath, patterns) for path in paths if is_match(path, pattern))
    return list(dict.fromkeys(matches))


def _infer_splits(names: list[str]) -> dict[str, list[str]]:
    splits: dict[str, list[str]] = {}
    for shard in filter(None, map(_SHARD_NAME.fullmatch, names)):
        splits.setdefault(shard[1], []).append(shard[0])
    for template in (_DIRECTORY_NAME_TEMPLATE, _FILE_NAME_TEMPLATE):
        matches = {
            split: list(filter(re.compile(template.format(words)).search, names))
            for split, words in _SPLIT_WORDS.items()
        }
        splits = splits or {split: files for split, files in matches.items() if files}
    return splits or ({"train": names} if names else {})


def _read_split(repository: str, split: str, names: list[str], context: ReadContext) -> Iterator[Record]:
    if not names:
        raise InputError(f"{repository} has none of the files that its card names for the split {split}")
    snapshot_directory = _download_snapshot(repository, list(map(glob.escape, names)))
    return create_reader([snapshot_directory / name for name in names], [])(context)


def _list_file_names(repository: str, snapshot: Path) -> list[str]:
    """Returns the file names of the repository, or the cached ones if the Hub is unreachable."""
    from huggingface_hub import list_repo_files

    try:
        return list_repo_files(repository, repo_type="dataset", revision=snapshot.name)
    except Exception as error:  # the errors of the client's HTTP library do not derive from OSError
        cached = [file.relative_to(snapshot).as_posix() for file in snapshot.rglob("*") if file.is_file()]
        logger.warning(
            "%s: the Hub's file list is unavailable (%s), so only cached files are read.",
            repository,
            _summarize_error(error),
        )
        return cached


def _download_snapshot(repository: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError

    try:
        return Path(snapshot_download(repository, repo_type="dataset", allow_patterns=patterns))
    except GatedRepoError:
        raise InputError(f"{repository} is gated; accept its terms on the Hub, and run: hf auth login") from None
    except RepositoryNotFoundError, HFValidationError:
        raise InputError(
            f"{repository} is not a local path, and no dataset on the Hub; for a private one, run: hf auth login"
        ) from None
    except Exception as error:  # the errors of the client's HTTP library do not derive from OSError
        raise InputError(
            f"{repository} is not a local file or directory, and the Hub request failed ({_summarize_error(error)})"
        ) from None


def _summarize_error(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
