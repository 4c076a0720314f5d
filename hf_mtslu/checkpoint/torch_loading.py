"""Loads a checkpoint on torch with this package's own classes, so that none of the checkpoint's code runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from pathlib import Path
from pkgutil import resolve_name

import torch
import transformers
from safetensors import SafetensorError
from transformers.utils import logging as transformers_logging

from ..remote_code.errors import InputError
from ..remote_code.modeling_base import MtsluModel
from ..runtime.checkpoint import read_config
from ..runtime.families import get_family


@contextmanager
def without_progress_bars() -> Iterator[None]:
    """Disables the progress bar that `transformers` shows for each load and save."""
    had_bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        if had_bars:
            transformers_logging.enable_progress_bar()


def load_torch_model(directory: Path) -> MtsluModel:
    config = read_config(directory)
    model_class = resolve_name(get_family(config).model_class)
    saved_with = config.get("transformers_version", transformers.__version__)
    try:
        model, loading_info = model_class.from_pretrained(
            directory, dtype=torch.float32, output_loading_info=True, ignore_mismatched_sizes=True
        )
    except (SafetensorError, JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"a file of {directory} is damaged ({error}); copy the checkpoint again") from None
    except (AttributeError, RuntimeError, TypeError) as error:
        raise InputError(
            f"torch {torch.__version__} and transformers {transformers.__version__} could not build the model of "
            f"{directory} ({error}). It was saved with transformers {saved_with}; to get versions that fit, run: "
            'pip install --upgrade "hf_mtslu[train]"'
        ) from error
    problems = [f"{key} is missing" for key in loading_info["missing_keys"]]
    problems += [f"{key} has another shape" for key, *_ in loading_info["mismatched_keys"]]
    if unexpected_keys := loading_info["unexpected_keys"]:
        raise InputError(
            f"{directory}: {min(unexpected_keys)} is not a weight of {model_class.__name__}; "
            "load a subclass's checkpoint with that class's from_pretrained"
        )
    if problems:
        advice = "copy the checkpoint again"
        if saved_with != transformers.__version__ and "encoder_config" in config:  # transformers names those weights
            advice = f"install transformers {saved_with}, which saved them, or {advice}"
        raise InputError(f"the weights in {directory} do not fit its config: {min(problems)}; {advice}")
    return model
