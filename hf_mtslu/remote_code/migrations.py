"""Upgrades checkpoints and states of formats 1 and 2 to the current format, in memory. No stored file is changed."""

import struct
from typing import Any

from .label_config import FORMAT_VERSION, LabelConfig
from .state import CLOCK_LAYOUT, COUNTS_LAYOUT, StateEnvelope, create_damaged_state_error

# Both tables map a current name to its name in formats 1 and 2.
_LEGACY_CONFIG_KEYS = dict(  # noqa: C408
    uncertainty_threshold="most_doubt",
    transformer_weight="careful_share",
    max_history_words="remembered_words",
    categorical_slots="closed_sets",
    oos_similarity_threshold="scope_cut",
    quick_oos_similarity_threshold="quick_scope_cut",
    matcher_weight="match_share",
    cls_token_id="opening_id",
    sep_token_id="closing_id",
    transformer_stage_size="careful_size",
    transformer_roles="careful_roles",
    transformer_sample_rate="practice",
)
_LEGACY_WEIGHT_NAMES = dict(  # noqa: C408 (each is one component of a dotted name)
    topic_accumulator="trail",
    memory_projection="stand_in",
    transformer_stage="careful",
    inverse_temperature="sharpness",
    slot_compatibility="slot_fits",
)
_LEGACY_COUNTS_LAYOUT = struct.Struct("<QH")  # the messages so far, and those in memory
_LEGACY_CLOCK_LAYOUT = struct.Struct("<32sd")  # without the name of a time zone


def migrate_config(config: dict[str, Any]) -> dict[str, Any]:
    """Returns the content of config.json in the current format."""
    if config["format_version"] == FORMAT_VERSION:
        return config
    current_keys = {legacy: current for current, legacy in _LEGACY_CONFIG_KEYS.items()}
    return {current_keys.get(key, key): value for key, value in config.items()} | {
        "format_version": FORMAT_VERSION,
        "migrated_from": config["format_version"],
        "normalizes_spans": True,  # the papers' presets did too
    }


def check_value_rules(schema: LabelConfig, value_rules: dict[str, Any]) -> None:
    """Raises `ValueError` for incomplete value rules of format 1, whose graph has no checksum of them."""
    missing_keys = sorted({"slots", "synonyms"} - value_rules.keys())
    if schema.migrated_from == 1 and "values" in schema.roles and missing_keys:
        raise ValueError(f"the key {missing_keys[0]!r} is missing")


def get_weight_key_mapping() -> dict[str, str]:
    """Returns the `key_mapping` with which `from_pretrained` reads legacy weights."""
    return {rf"\b{legacy}\b": current for current, legacy in _LEGACY_WEIGHT_NAMES.items()}


def get_legacy_weight_name(name: str) -> str:
    return ".".join(_LEGACY_WEIGHT_NAMES.get(component, component) for component in name.split("."))


def migrate_state(envelope: StateEnvelope, array_size: int) -> StateEnvelope:
    """Upgrades a state of version 1 or 2, whose network arrays take `array_size` bytes.

    Neither version stores `array_size`, and version 1 has no clock and no dialogue state.
    """
    if len(envelope.payload) < _LEGACY_COUNTS_LAYOUT.size:
        raise create_damaged_state_error()
    counts = _LEGACY_COUNTS_LAYOUT.unpack_from(envelope.payload)
    body = envelope.payload[_LEGACY_COUNTS_LAYOUT.size :]
    if envelope.version == 1:
        body = bytes(CLOCK_LAYOUT.size) + body + b"null"
    elif len(body) >= _LEGACY_CLOCK_LAYOUT.size:
        body = CLOCK_LAYOUT.pack(*_LEGACY_CLOCK_LAYOUT.unpack_from(body)) + body[_LEGACY_CLOCK_LAYOUT.size :]
    return StateEnvelope(envelope.fingerprint, COUNTS_LAYOUT.pack(*counts, array_size) + body)
