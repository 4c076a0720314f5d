"""The registry of model families. Entries are names for `pkgutil.resolve_name`, so that it imports no torch."""

from typing import Any, NamedTuple

from ..remote_code.errors import InputError


class ModelFamily(NamedTuple):
    """How to load and export the checkpoints of one `model_type`. The defaults are those of the taggers.

    Attributes:
        model_class: The subclass of `MtsluPreTrainedModel`.
        processor_loader: `(directory, config, *, name, threads, scope_threshold) -> OnnxTurnProcessor`, which must not
            import torch. `name` is the model as the user named it, for error messages.
        exporter: `(directory) -> fingerprint`, which adds what `processor_loader` needs to a saved checkpoint.
    """

    model_class: str
    processor_loader: str = "hf_mtslu.runtime.onnx_tagger:load_tagger"
    exporter: str = "hf_mtslu.checkpoint.onnx_graph:export_tagger"


FAMILIES = {
    "mtslu-fast": ModelFamily("hf_mtslu.remote_code.modeling_fast:FastModel"),
    "mtslu-few-shot": ModelFamily("hf_mtslu.remote_code.modeling_few_shot:FewShotModel"),
    "mtslu-accurate": ModelFamily("hf_mtslu.remote_code.modeling_accurate:AccurateModel"),
    "mtslu-tandem": ModelFamily("hf_mtslu.remote_code.modeling_cascade:CascadeModel"),
    "mtslu-chen": ModelFamily("hf_mtslu.remote_code.modeling_chen:ChenModel"),
    "mtslu-khatri": ModelFamily("hf_mtslu.remote_code.modeling_khatri:KhatriModel"),
    "mtslu-tracker": ModelFamily(
        "hf_mtslu.remote_code.modeling_tracker:TrackerModel",
        "hf_mtslu.runtime.onnx_tracker:load_tracker",
        "hf_mtslu.checkpoint.tracker_graph:export_tracker",
    ),
}


def get_family(config: dict[str, Any]) -> ModelFamily:
    if config["model_type"] not in FAMILIES:
        raise InputError(f"the model type {config['model_type']!r} is unknown to this hf_mtslu; upgrade it")
    return FAMILIES[config["model_type"]]
