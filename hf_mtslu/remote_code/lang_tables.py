"""Each language's word tables. `languages/en.toml` documents their format and their categories."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from .lang_files import read_language_file

WordTable = dict[str, str]  # maps a category, with any meaning, to phrases that are separated by "|"

_LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt")
NOUN_CAPITALIZING_LANGUAGES = ("de", "lb")  # languages in which a capital does not indicate a name


@cache
def _load_tables(name: str) -> dict[str, WordTable]:
    return tomllib.loads(read_language_file(f"{name}.toml"))


class _TablesByLanguage(Mapping[str, WordTable]):
    """Maps a language to its table `table_name`. A language's file is parsed on first use."""

    def __init__(self, table_name: str) -> None:
        self._table_name = table_name

    def __getitem__(self, language: str) -> WordTable:
        if language not in _LANGUAGES:
            raise KeyError(language)
        return _load_tables(language)[self._table_name]

    def __iter__(self) -> Iterator[str]:
        return iter(_LANGUAGES)

    def __len__(self) -> int:
        return len(_LANGUAGES)


VALUE_WORDS = _TablesByLanguage("values")
CUES = _TablesByLanguage("cues")
CONFIRMATION_CUES = _TablesByLanguage("confirmation")
MEASURES = _load_tables("common")["measures"]
COMMON_WORDS = _load_tables("common")["values"]
# For a values.json without a locale. `python -m hf_mtslu.runtime.cldr` prints the file; Unicode License v3.
DEFAULT_LOCALE: dict[str, Any] = json.loads(read_language_file("en_cldr.json"))
