"""Downloads, verifies and caches the files of a corpus."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from ...remote_code.errors import InputError

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 16


def get_cache_directory() -> Path:
    from huggingface_hub import constants

    return Path(os.environ.get("MTSLU_CACHE") or Path(constants.HF_ASSETS_CACHE) / "hf_mtslu")


def fetch_files(title: str, prefix: str, names: Sequence[str], checksums: Mapping[str, str]) -> list[Path]:
    """Returns the cached files under `prefix`, which is OWNER/REPO/COMMIT. A corrupt file is downloaded again."""
    paths = [get_cache_directory() / prefix / name for name in names]
    for number, (name, path) in enumerate(zip(names, paths, strict=True), 1):
        checksum = checksums.get(name)
        if not (path.exists() and (checksum is None or _compute_sha256(path) == checksum)):
            url = f"{os.environ.get('MTSLU_MIRROR', _HOST).rstrip('/')}/{prefix}/{name}"
            _download_file(url, path, checksum, f"{title} {number}/{len(names)}")
    return paths


def _compute_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download_file(url: str, path: Path, checksum: str | None, title: str) -> None:
    """Downloads to a temporary file and renames it, so an interrupt or a second process cannot corrupt the cache."""
    import tempfile
    from http.client import HTTPException

    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        raise InputError(f"{url} is not in the cache, and HF_HUB_OFFLINE is set; unset it, or give a local copy")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as directory:
        temporary_path = Path(directory) / path.name
        try:
            with temporary_path.open("wb") as file:
                _copy_response(url, file, title)
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(f"{url} could not be downloaded ({error}); try again, or give a local copy") from None
        if not _is_intact(temporary_path, checksum):
            problem = "its checksum is wrong" if checksum else "its content does not match its extension"
            raise InputError(f"{url} arrived corrupt: {problem}. It was not kept; try again, or give a local copy")
        temporary_path.replace(path)


def _copy_response(url: str, file: IO[bytes], title: str) -> None:
    from urllib.request import urlopen

    from tqdm import tqdm

    with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
        size = int(response.headers.get("Content-Length") or 0)
        with tqdm(desc=title, total=size or None, unit="B", unit_scale=True, leave=False, disable=None) as bar:
            while block := response.read(_BLOCK_BYTES):
                bar.update(file.write(block))
    if file.tell() < size:
        raise OSError(f"it was cut short, after {file.tell():,} of {size:,} bytes")


def _is_intact(path: Path, checksum: str | None) -> bool:
    if checksum is not None:
        return _compute_sha256(path) == checksum
    # Without a checksum, this still rejects a proxy's sign-in page and malformed JSON.
    data = path.read_bytes()
    try:
        return bool(json.loads(data) if path.suffix == ".json" else data and not data.lstrip().startswith(b"<"))
    except ValueError:
        return False
