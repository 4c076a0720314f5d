"""`hf_mtslu.load`: the predictor on ONNX Runtime."""

import os
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np

from ..data.schema_source import is_schema_source, load_schema
from ..remote_code.errors import InputError
from ..remote_code.label_config import override_scope_threshold
from ..remote_code.predictor import Predictor
from ..remote_code.turn_processor import TurnProcessor
from .checkpoint import find_checkpoint, read_config
from .families import get_family
from .onnx_tracker import OnnxTracker
from .schema_loading import find_tracker_files, find_unsupported_reason, list_example_lines, prepare_schema


class OnnxTurnProcessor(TurnProcessor, Protocol):
    """A `TurnProcessor` that needs no torch. It must be picklable, for worker processes and `Dataset.map`."""

    @property
    def value_rules(self) -> dict[str, Any]:
        """The content of values.json."""

    def embed_sentences(self, texts: Sequence[str]) -> np.ndarray:
        """Implements `OnnxPredictor.sentence_vectors`."""


class OnnxPredictor(Predictor):
    """A `Predictor` without torch."""

    def __init__(self, processor: OnnxTurnProcessor) -> None:
        super().__init__(processor)
        self._onnx_processor, self.value_rules = processor, processor.value_rules

    def sentence_vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Returns the unit vectors by which the model matches texts to its examples, with a row for each text.

        A model that does not match examples gives rows of width 0.

        Args:
            texts: The texts, each of which is read as a user's first message.
        """
        return self._onnx_processor.embed_sentences(texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxPredictor, (self._onnx_processor,)


def load(
    model: str | os.PathLike[str] = "assistant",
    *,
    threads: int = 1,
    revision: str | None = None,
    scope_threshold: float | None = None,
) -> OnnxPredictor:
    """Loads a model for prediction. Neither torch nor the checkpoint's code runs.

    Args:
        model: A checkpoint's directory, a Hub repository, a starter, or the path of a schema for `from_schema`.
        threads: How many threads ONNX Runtime may use for one step.
        revision: A branch, tag or commit of the Hub repository.
        scope_threshold: The out-of-scope score above which a message is flagged. It overrides the model's threshold.
    """
    _check_thread_count(threads)
    if isinstance(model, str | os.PathLike) and revision is None and is_schema_source(model):
        return from_schema(model, threads=threads, scope_threshold=scope_threshold)
    directory = find_checkpoint(model, revision)
    config = read_config(directory)
    load_processor = resolve_name(get_family(config).processor_loader)
    return OnnxPredictor(
        load_processor(directory, config, name=os.fspath(model), threads=threads, scope_threshold=scope_threshold)
    )


def from_schema(schema: Any, *, threads: int = 1, scope_threshold: float | None = None) -> OnnxPredictor:
    """Returns the pretrained tracker for an English schema. Nothing is trained, and torch is not needed.

    The first call on a machine downloads the encoder, which has 23 MB.

    Args:
        schema: The path of a schema file, a file of tool definitions, a Rasa project or a bot export; a dict in the
            form of a schema file; or a list of tool definitions, typed functions or Pydantic models.
        threads: How many threads ONNX Runtime may use for one step.
        scope_threshold: The out-of-scope score above which a message is flagged. It overrides the model's threshold.
    """
    _check_thread_count(threads)
    declarations, conversations = load_schema(schema)
    lines = list_example_lines(conversations)
    if reason := find_unsupported_reason(declarations, [line.text for line in lines]):
        raise InputError(f"{reason}; run `mtslu train` on it, and load the result")
    files = find_tracker_files()
    label_config, value_rules, examples = prepare_schema(declarations, lines, files, threads)
    label_config = override_scope_threshold(label_config, scope_threshold)
    return OnnxPredictor(OnnxTracker(label_config, value_rules, examples, files, threads))


def _check_thread_count(threads: object) -> None:
    if not isinstance(threads, int) or threads < 1:
        raise InputError(f"threads must be a whole number from 1, not {threads!r}")
