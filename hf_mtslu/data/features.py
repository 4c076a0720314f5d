"""Converts the values of Arrow and `datasets` to JSON values."""

from datetime import date, time
from typing import Any

import orjson


def convert_arrow_value(value: Any, feature: Any, is_serialized: bool, key: str = "") -> Any:
    """Returns `value` with class ids replaced by names, and without the nulls that Arrow uses for missing keys.

    `feature` is the value's description in `Features.to_dict()`, if there is one. `is_serialized` says that JSON
    values are still strings, as in a Parquet file. `key` is the value's key in its parent.
    """
    feature_type = feature.get("_type") if isinstance(feature, dict) else None
    if value is None:
        return None
    if feature_type == "Json":
        return orjson.loads(value) if is_serialized else value
    if feature_type == "ClassLabel":
        return feature["names"][value] if 0 <= value < len(feature["names"]) else None
    if isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if value == value else None
    if isinstance(value, dict):
        return _convert_struct(
            value,
            feature if isinstance(feature, dict) and not isinstance(feature_type, str) else {},
            is_serialized,
            key,
        )
    if isinstance(value, list):
        # Arrow returns a map as a list of pairs.
        if value and isinstance(value[0], tuple):
            return convert_arrow_value(dict(value), None, False, key)
        item_feature = feature[0] if isinstance(feature, list) else feature.get("feature") if feature_type else None
        return [convert_arrow_value(item, item_feature, is_serialized) for item in value]
    if hasattr(value, "tolist"):
        return convert_arrow_value(value.tolist(), feature, is_serialized)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _convert_struct(value: dict[Any, Any], fields: dict[str, Any], is_serialized: bool, key: str) -> dict[str, Any]:
    converted = {
        str(name): convert_arrow_value(item, fields.get(name), is_serialized, name) for name, item in value.items()
    }
    non_null = {name: item for name, item in converted.items() if item is not None or name == "content"}
    # In `sets`, a null drops a value. It differs from Arrow's padding only if every value is null.
    return converted if key == "sets" and not (non_null and (is_serialized or fields)) else non_null
