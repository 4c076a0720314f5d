"""`load_dialogues`: reads any DATA as a `datasets.DatasetDict`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson
import pyarrow as pa
from datasets import Dataset, DatasetDict, DatasetInfo, Features, Json, List, NamedSplit, Value
from datasets.table import InMemoryTable

from ..terminal import log_to_stderr_by_default
from .source import open_data

_BATCH_SIZE = 1000
_DTYPES_BY_TYPES: dict[frozenset[type], str] = {
    frozenset({str}): "string",
    frozenset({bool}): "bool",
    frozenset({int}): "int64",
    frozenset({float}): "float64",
    frozenset({int, float}): "float64",
    frozenset(): "string",
}
# The key paths that hold lists of records, with the keys that every record has. Other lists and objects are JSON.
_RECORD_PATHS: dict[tuple[str, ...], dict[str, Any]] = {
    ("messages",): {"role": "", "content": ""},
    ("messages", "slots"): {"slot": "", "start": 0, "end": 0},
    ("messages", "keywords"): {"start": 0, "end": 0},
}
_MULTI_LABEL_PATHS = (("messages", "intent"), ("messages", "act"), ("messages", "requests"))


@log_to_stderr_by_default()
def load_dialogues(
    data: Any,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
) -> DatasetDict:
    """Reads any DATA as a `datasets.DatasetDict`, with one conversation a row and the same features in every split.

    An unknown label is `None`, and an empty one is `[]` or `{}`. The source is read on every call, into memory, and no
    cache is written, so the result is never stale.

    Args:
        data: A file, a directory, a corpus name, a Hub dataset or conversations in memory.
        encoding: The encoding of the text files. By default it is detected.
        columns: Maps a table's column names to ours.
        roles: Maps the data's speaker names to roles.
    """
    source = open_data(data, encoding=encoding, columns=columns, roles=roles)
    builder = _FeatureBuilder(())
    builder.add_record({"messages": []})
    serialized_rows: dict[str, list[bytes]] = {}
    for split in source.splits:
        serialized_rows[split] = [
            orjson.dumps(row, default=str, option=orjson.OPT_NON_STR_KEYS) for row in source.read(split)
        ]
        for row in serialized_rows[split]:
            builder.add_record(orjson.loads(row))
    features = Features({key: child.build_feature() for key, child in builder.children.items()})
    info = DatasetInfo(features=features, license=source.licence or "", citation=source.credit or "")
    return DatasetDict({split: _build_dataset(rows, builder, info, split) for split, rows in serialized_rows.items()})


def _build_dataset(rows: list[bytes], builder: _FeatureBuilder, info: DatasetInfo, split: str) -> Dataset:
    # Arrow cannot build a JSON column from Python values, but it can cast strings to one.
    string_schema = Features(
        {key: child.build_feature(Value("string")) for key, child in builder.children.items()}
    ).arrow_schema
    batches = [
        pa.RecordBatch.from_pylist(
            [builder.encode_record(orjson.loads(row)) for row in rows[start : start + _BATCH_SIZE]], string_schema
        )
        for start in range(0, len(rows), _BATCH_SIZE)
    ]
    table = pa.Table.from_batches(batches, string_schema).cast(info.features.arrow_schema)
    return Dataset(InMemoryTable(table), info=info.copy(), split=NamedSplit(split))


@dataclass
class _FeatureBuilder:
    """Infers the feature of one key path from the types of its values in all rows."""

    path: tuple[str, ...]
    types: set[type] = field(default_factory=set)
    children: dict[str, _FeatureBuilder] = field(default_factory=dict)

    def add_record(self, record: dict[str, Any]) -> None:
        for key, value in record.items():
            child = self.children.get(key)
            if child is None:
                child = self.children[key] = _FeatureBuilder((*self.path, key))
                child.add_record(_RECORD_PATHS.get(child.path, {}))
            if child.path in _RECORD_PATHS:
                for item in value:
                    child.add_record(item)
            elif value is not None:
                # An integer that float64 would round counts as a separate type, so that its column is JSON.
                child.types.add(object if type(value) is int and abs(value) > 1 << 53 else type(value))

    def build_feature(self, json_feature: Any = None) -> Any:
        if self.path in _RECORD_PATHS:
            return List({key: child.build_feature(json_feature) for key, child in self.children.items()})
        if self.path in _MULTI_LABEL_PATHS and list in self.types:
            return List(Value("string"))
        dtype = _DTYPES_BY_TYPES.get(frozenset(self.types))
        return Value(dtype) if dtype else json_feature or Json()

    def encode_record(self, record: dict[str, Any]) -> dict[str, Any]:
        return {key: self.children[key].encode_value(value) for key, value in record.items() if value is not None}

    def encode_value(self, value: Any) -> Any:
        if self.path in _RECORD_PATHS:
            return [self.encode_record(item) for item in value]
        if self.path in _MULTI_LABEL_PATHS and list in self.types:
            return [value] if isinstance(value, str) else value
        return value if frozenset(self.types) in _DTYPES_BY_TYPES else orjson.dumps(value).decode()
