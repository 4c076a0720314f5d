"""Lists the files of a checkpoint, and uploads them to the Hub in one commit."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitInfo, CommitOperationAdd, CommitOperationDelete, HfApi, snapshot_download
from huggingface_hub.constants import REPOCARD_NAME
from transformers.dynamic_module_utils import get_relative_imports
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME

from .label_config import GRAPH_FILE, TOKENIZER_CONFIG_FILE, TOKENIZER_FILE, VALUES_FILE

_DATA_FILES = (CONFIG_NAME, SAFE_WEIGHTS_NAME, GRAPH_FILE, TOKENIZER_FILE, TOKENIZER_CONFIG_FILE, VALUES_FILE)


def list_checkpoint_files(directory: Path) -> set[str]:
    """Returns the model's data files and the code that its config refers to. All other files are the user's."""
    try:
        config = json.loads((directory / CONFIG_NAME).read_bytes())
    except (FileNotFoundError, ValueError):
        config = {}
    present = {path.name for path in directory.iterdir()}
    files = present.intersection([*_DATA_FILES, *config.get("data_files", ())])
    modules = [str(target).partition(".")[0] for target in config.get("auto_map", {}).values()]
    while modules:
        name = f"{modules.pop()}.py"
        if name in present and name not in files:
            files.add(name)
            modules += get_relative_imports(directory / name)
    return files


def upload(
    directory: Path,
    repo_id: str,
    create_card: Callable[[str], bytes],
    *,
    private: bool,
    token: bool | str | None = None,
    revision: str | None = None,
    create_pr: bool = False,
    commit_message: str | None = None,
    commit_description: str | None = None,
) -> CommitInfo:
    """Replaces the repository's checkpoint with the one in `directory`, and leaves all other files unchanged.

    `create_card` takes the repository's full name. The keywords are those of `HfApi.create_commit`.
    """
    api, files = HfApi(token=token), list_checkpoint_files(directory)
    name = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
    if revision and not (create_pr or revision.startswith("refs/pr/")):
        api.create_branch(name, branch=revision, exist_ok=True)
    other_files = set(api.list_repo_files(name, revision=revision)) - files
    stale = other_files.intersection(_DATA_FILES)
    if any(file.endswith(".py") for file in other_files):  # only the old config can tell its code from the user's
        with TemporaryDirectory() as old_directory:
            snapshot_download(
                name, revision=revision, token=token, local_dir=old_directory, allow_patterns=[CONFIG_NAME, "*.py"]
            )
            stale |= other_files & list_checkpoint_files(Path(old_directory))
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        CommitOperationAdd(REPOCARD_NAME, create_card(name)),
        *(CommitOperationAdd(file, directory / file) for file in sorted(files)),
        *(CommitOperationDelete(file) for file in sorted(stale)),
    ]
    return api.create_commit(
        name,
        operations,
        commit_message=commit_message or "Upload the checkpoint",
        commit_description=commit_description,
        revision=revision,
        create_pr=create_pr,
    )
