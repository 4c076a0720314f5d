"""Stages a run's files beside the output directory until the checkpoint is complete, so a failure loses nothing."""

import errno
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from zipfile import is_zipfile

from filelock import FileLock, Timeout

from ..checkpoint.card import merge_card_edits
from ..remote_code.errors import InputError
from ..remote_code.pushing import list_checkpoint_files
from ..runtime.checkpoint import CARD_FILE, CONFIG_FILE, is_checkpoint

logger = logging.getLogger(__name__)

_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Workspace:
    def __init__(self, output: str | os.PathLike[str]) -> None:
        self.output_directory = Path(output).expanduser().resolve()
        self.directory = self.output_directory.parent / f".{self.output_directory.name}.training"
        self.staging_directory = self.directory / "new"
        self._backup_directory = self.directory / "old"
        self._trash_directory = self.directory / "dropped"

    def validate_output(self) -> None:
        """Raises `InputError` unless the output directory can be replaced without losing anything."""
        output = self.output_directory
        if output.exists() and not is_checkpoint(output) and (output.is_file() or any(output.iterdir())):
            raise InputError(f"the output {output} exists and is not a checkpoint; name a new or empty directory")
        if os.path.ismount(output) or Path.cwd().is_relative_to(output):
            raise InputError(
                f"the output {output} is a mount point or contains the working directory, so it cannot be replaced; "
                f"name a directory inside it, such as {output / 'model'}"
            )
        if output.exists() and not os.access(output, os.W_OK):
            raise InputError(f"the output {output} is read-only; name another directory")

    def get_state_path(self, run_id: str, stage: str) -> Path:
        return self.directory / f"{stage}-{run_id}.pt"

    @contextmanager
    def acquire(self, run_id: str, resume: bool) -> Iterator[None]:
        """Locks the workspace for one run. The saved state of every run stays until one of them succeeds."""
        try:
            with self._lock():
                self._complete_swap()
                self.validate_output()
                shutil.rmtree(self.staging_directory, ignore_errors=True)
                self._validate_saved_state(run_id, resume)
                yield
        except OSError as error:
            if error.errno not in _DISK_FULL_ERRNOS:
                raise
            raise InputError(
                f"cannot write to {self.output_directory.parent} ({error.strerror}); free some disk space and repeat "
                "the command, which resumes from the last saved epoch. Any earlier model is unchanged"
            ) from None
        shutil.rmtree(self.directory)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (mode := self.directory.stat().st_mode) & 0o077:  # an earlier version created it
            with suppress(PermissionError):
                self.directory.chmod(mode & ~0o077)
        try:
            lock = FileLock(self.directory / "lock").acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"another run is training into {self.output_directory}; wait for it, or name another directory"
            ) from None
        with lock:
            yield

    def _validate_saved_state(self, run_id: str, resume: bool) -> None:
        state_paths = list(self.directory.glob(self.get_state_path(run_id, "*").name))
        if resume and not state_paths and any(self.directory.glob("*.pt")):
            raise InputError(
                f"the interrupted run in {self.output_directory} had other data, options or processes; "
                "repeat its command to resume it, or omit --resume to restart"
            )
        for path in state_paths:
            if not (resume or is_zipfile(path)):
                logger.warning("The saved training state %s is corrupt, so its stage restarts.", path)
                path.unlink()

    def publish(self) -> None:
        """Replaces the output directory with the staged checkpoint."""
        self.validate_output()
        if self.output_directory.exists():
            self._preserve_user_changes()
            self.output_directory.rename(self._backup_directory)
        self.staging_directory.rename(self.output_directory)
        self._complete_swap()

    def _preserve_user_changes(self) -> None:
        """Copies card edits, permissions, and user files whose names collide into the staged checkpoint."""
        output, staging = self.output_directory, self.staging_directory
        generated_names, collisions = list_checkpoint_files(output), []
        for new_path in staging.iterdir():
            old_path = output / new_path.name
            is_replaceable = new_path.name in generated_names or not old_path.exists()
            if not (is_replaceable or (new_path.name == CARD_FILE and merge_card_edits(output, staging))):
                collisions.append(old_path)
            # A file with no predecessor takes the permissions of config.json.
            if (template := old_path if old_path.is_file() else output / CONFIG_FILE).exists():
                _copy_permissions(template, new_path)
        for old_path in collisions:
            names = (f"{old_path.stem}.old{number or ''}{old_path.suffix}" for number in count())
            backup_name = next(name for name in names if not (output / name).exists())
            shutil.copy2(old_path, staging / backup_name)
            logger.info("The new checkpoint has a %s, so the existing file is kept as %s.", old_path.name, backup_name)
        _copy_permissions(output, staging)

    def _complete_swap(self) -> None:
        """Completes a swap, even an interrupted one, and moves the user's files from the old directory to the new."""
        output, backup = self.output_directory, self._backup_directory
        if backup.exists() and not output.exists():
            (self.staging_directory if self.staging_directory.exists() else backup).rename(output)
        if backup.exists():
            generated_names = list_checkpoint_files(backup)
            for path in list(backup.iterdir()):
                if path.name not in generated_names and not (output / path.name).exists():
                    path.rename(output / path.name)
            # Rename before deleting: without config.json, generated files could not be told from the user's.
            backup.rename(self._trash_directory)
        shutil.rmtree(self._trash_directory, ignore_errors=True)


def _copy_permissions(source: Path, destination: Path) -> None:
    if (group := source.stat().st_gid) != destination.stat().st_gid:
        with suppress(PermissionError):
            shutil.chown(destination, group=group)
    shutil.copymode(source, destination)
