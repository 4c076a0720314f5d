"""Loads a checkpoint of a tagger family on ONNX Runtime."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers

from ..extras import LibraryError, check_versions
from ..remote_code.errors import InputError
from ..remote_code.label_config import (
    GRAPH_FILE,
    TOKENIZER_FILE,
    VALUES_FILE,
    LabelConfig,
    override_scope_threshold,
    parse_label_config,
)
from ..remote_code.state import StateEnvelope
from ..remote_code.tagger_processor import ConversationState, TaggerProcessor
from .checkpoint import (
    VALUES_CHECKSUM_PREFIX,
    WEIGHTS_FILE,
    compute_graph_checksum,
    compute_values_checksum,
    read_value_rules,
)
from .onnx_engine import OnnxEngine
from .starter_states import convert_state, get_state_map_path

_EMBEDDING_BATCH_SIZE = 64


class OnnxTagger(TaggerProcessor):
    """Pickles as the content of its files, so it works on any machine and a cache keyed on it follows the weights."""

    def __init__(self, schema: LabelConfig, files: dict[str, bytes], value_rules: dict[str, Any], threads: int) -> None:
        self._arguments = schema, files, value_rules, threads
        engine = _create_engine(files[GRAPH_FILE], files[WEIGHTS_FILE], threads)
        super().__init__(schema, _parse_tokenizer(files[TOKENIZER_FILE]), value_rules, engine)

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxTagger, self._arguments

    def unpack_state(self, data: object) -> ConversationState:
        """Also opens a state of an earlier release of this model, if it is a starter."""
        envelope = StateEnvelope.from_bytes(data)
        if envelope.fingerprint != self.fingerprint:
            path = get_state_map_path(envelope.fingerprint, self.fingerprint)
            if path.is_file():
                context, arrays = self.parse_envelope(envelope._replace(fingerprint=self.fingerprint))
                return context, convert_state(arrays, len(context.earlier), path)
        return self.parse_envelope(envelope)

    def embed_sentences(self, texts: Sequence[str]) -> np.ndarray:
        buckets = defaultdict(list)
        for index, encoded in enumerate(self._encode("user", text) for text in texts):
            buckets[encoded.size].append((index, encoded))
        vectors: dict[int, np.ndarray] = {}
        for bucket in buckets.values():
            for batch in batched(bucket, _EMBEDDING_BATCH_SIZE, strict=False):
                state = [np.repeat(array, len(batch), axis=0) for array in self.engine.initial_state]
                outputs, _ = self.engine.full_step(self._encode.stack([encoded for _, encoded in batch]), state)
                if "sentences" not in outputs:
                    return np.zeros((len(texts), 0), np.float32)
                vectors.update(zip((index for index, _ in batch), outputs["sentences"], strict=True))
        return np.array([vectors[index] for index in range(len(texts))], np.float32, ndmin=2)


def load_tagger(
    directory: Path, config: dict[str, Any], *, name: str, threads: int, scope_threshold: float | None
) -> OnnxTagger:
    """Reads the checkpoint's files, and verifies that the graph was exported from them."""
    schema = parse_label_config(config)
    advice = f"run `mtslu export` on {'that directory' if Path(name).is_dir() else 'a copy of it'}"
    if not (directory / GRAPH_FILE).is_file():
        raise InputError(f"{name} has no ONNX graph; {advice} to add one")
    files = {file: (directory / file).read_bytes() for file in (GRAPH_FILE, WEIGHTS_FILE, TOKENIZER_FILE)}
    graph, value_rules = files[GRAPH_FILE], read_value_rules(directory, schema)
    if compute_graph_checksum(schema, files[WEIGHTS_FILE], files[TOKENIZER_FILE]).encode() not in graph:
        raise InputError(
            f"the ONNX graph of {name} does not belong to the weights, tokenizer and config beside it. "
            f"If they were changed on purpose, {advice}; if not, copy the checkpoint again"
        )
    if VALUES_CHECKSUM_PREFIX.encode() in graph and compute_values_checksum(value_rules).encode() not in graph:
        raise InputError(
            f"the {VALUES_FILE} of {name} has changed since the model was exported. "
            f"If that was on purpose, {advice}; if not, copy the checkpoint again"
        )
    return OnnxTagger(override_scope_threshold(schema, scope_threshold), files, value_rules, threads)


def _create_engine(graph: bytes, weights: bytes, threads: int) -> OnnxEngine:
    try:
        return OnnxEngine(graph, weights, threads)
    except Exception as error:  # ONNX Runtime's errors have no narrower base class
        check_versions(["onnxruntime"], error)
        if isinstance(error, AttributeError | TypeError):  # a changed API, which no file content can cause
            raise _create_library_error("onnxruntime", error) from error
        raise InputError(f"the model's {GRAPH_FILE} is damaged ({error}); copy the checkpoint again") from error


def _parse_tokenizer(content: bytes) -> tokenizers.Tokenizer:
    try:
        return tokenizers.Tokenizer.from_buffer(content)
    except Exception as error:  # the checksum has shown that the file is intact
        check_versions(["tokenizers"], error)
        raise _create_library_error("tokenizers", error) from error


def _create_library_error(library: str, error: Exception) -> LibraryError:
    return LibraryError(
        f"the installed version of {library} cannot open this model ({error}); "
        "install hf_mtslu again, which brings the version that it needs"
    )
