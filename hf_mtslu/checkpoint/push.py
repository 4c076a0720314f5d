"""Uploads a checkpoint to the Hub."""

import logging
import shlex
from functools import partial
from pathlib import Path

from huggingface_hub import HfApi

from ..remote_code.errors import InputError
from ..remote_code.pushing import upload
from ..runtime.checkpoint import CARD_FILE
from .card import set_repository_name

logger = logging.getLogger(__name__)


def check_access(repository: str, public: bool) -> None:
    """Creates the repository if it is new, and makes sure that it can be written to."""
    api = HfApi()
    try:
        name = api.create_repo(repository, private=not public, exist_ok=True).repo_id
        api.auth_check(name, write=True)  # creating also succeeds on a repository that one can only read
        private = api.model_info(name).private
    except Exception as error:  # the client's errors share no narrower base
        raise InputError(
            f"cannot push to {repository} ({_format_reason(error)}); check the name (user/model) and the connection, "
            "and run `hf auth login` with a token that can write"
        ) from None
    if not (private or public):
        logger.warning(
            "%s already exists and is public: anyone will be able to read the model, with words from its training "
            "text. If that is not intended, stop now and make it private, or name a new repository.",
            name,
        )
    elif private and public:
        logger.warning("%s already exists and is private. It stays so until you change its settings.", name)


def push(directory: Path, repository: str, public: bool) -> None:
    """Uploads the checkpoint with its card. A failure names the command that tries again."""
    try:
        card = (directory / CARD_FILE).read_bytes()
        commit = upload(directory, repository, partial(set_repository_name, card), private=not public)
    except Exception as error:
        retry = ["mtslu", "export", str(directory), "--push-to-hub", repository, *(["--public"] if public else [])]
        raise InputError(
            f"the push to {repository} failed ({_format_reason(error)}). The checkpoint is safe in {directory}; "
            f"to try again, run: {shlex.join(retry)}"
        ) from None
    logger.info("The model is at %s.", commit.repo_url)


def _format_reason(error: Exception) -> str:
    message = getattr(error, "server_message", None) or str(error)
    return " ".join(message.split())[:300] or type(error).__name__
