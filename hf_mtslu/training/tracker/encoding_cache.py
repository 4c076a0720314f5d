"""Encodes each training text once with the frozen encoder, and keeps the results on disk in resumable shards."""

import logging
import multiprocessing
import pickle
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import batched
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ...remote_code.tracker_text import MAX_CHARACTER_COUNT, MessageEncoder, TokenizedMessage

logger = logging.getLogger(__name__)

SHARD_SIZE = 4096  # texts
BATCH_TOKEN_COUNT = 512


def _encode_shard(encoder_directory: Path, cache_directory: Path, texts: tuple[str, ...]) -> Path:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(encoder_directory / "onnx/model_quantized.onnx", options)
    vectors: dict[tuple[int, ...], np.ndarray] = {}
    tokenizer = Tokenizer.from_file(str(encoder_directory / "tokenizer.json"))
    encoder = MessageEncoder(tokenizer, lambda token_ids: vectors[tuple(token_ids)])
    by_length = defaultdict(list)
    for text in texts:
        token_ids = encoder.tokenizer.encode(text[:MAX_CHARACTER_COUNT]).ids
        by_length[len(token_ids)].append(tuple(token_ids))
    for length, sequences in by_length.items():
        for batch in batched(sequences, BATCH_TOKEN_COUNT // length, strict=False):
            ids = np.array(batch, np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.update(zip(batch, session.run(None, inputs)[0], strict=True))
    messages = [
        replace(item, token_vectors=item.token_vectors.astype(np.float16)) for item in map(encoder.encode, texts)
    ]
    path = cache_directory / f"{uuid.uuid4().hex}.partial"
    path.write_bytes(pickle.dumps(messages, pickle.HIGHEST_PROTOCOL))
    return path.rename(path.with_suffix(".pickle"))


class EncodingCache(dict[str, TokenizedMessage]):
    """Maps texts to their encodings. `cache_directory` holds pickles, so it must be one that this class wrote."""

    def __init__(self, encoder_directory: Path, cache_directory: Path, worker_count: int = 1) -> None:
        cache_directory.mkdir(parents=True, exist_ok=True)
        self._encode_shard = partial(_encode_shard, encoder_directory, cache_directory)
        self._worker_count = worker_count
        for path in sorted(cache_directory.glob("*.pickle")):
            self._load_shard(path)

    def _load_shard(self, path: Path) -> None:
        self.update((message.text, message) for message in pickle.loads(path.read_bytes()))

    def add_texts(self, texts: Iterable[str]) -> None:
        """Encodes those of `texts` that are not cached yet."""
        shards = list(batched(dict.fromkeys(text for text in texts if text not in self), SHARD_SIZE, strict=False))
        if not shards:
            return
        with multiprocessing.get_context("fork").Pool(min(self._worker_count, len(shards))) as pool:
            for number, path in enumerate(pool.imap_unordered(self._encode_shard, shards), 1):
                self._load_shard(path)
                logger.info("Encoded shard %d of %d.", number, len(shards))
