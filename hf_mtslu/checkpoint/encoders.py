"""Loads a pretrained encoder and its tokenizer."""

from typing import Any

from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from ..remote_code.errors import InputError


def _load_pretrained(auto_class: Any, name: str, **options: Any) -> Any:
    try:
        return auto_class.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"the encoder {name} cannot be loaded ({str(error).splitlines()[0]}); check its name and the connection, "
            "name a local directory with --encoder, or use --preset fast, "
            "which needs no download for English, and with --encoder none for any language"
        ) from None


def load_encoder(name: str) -> Any:
    return _load_pretrained(
        AutoModel, name, dtype="float32", use_kernels=False
    )  # on a GPU, those are code from the Hub


def load_tokenizer(name: str) -> tuple[Tokenizer, Any]:
    """Returns the plain tokenizer that a checkpoint stores, and the `transformers` one with the special tokens."""
    wrapped = _load_pretrained(AutoTokenizer, name)
    tokenizer = Tokenizer.from_str(wrapped.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, wrapped


def load_bert_like(name: str) -> tuple[Tokenizer, Any, tuple[int, int]]:
    """Returns the tokenizer, the encoder, and the ids of its CLS and SEP tokens."""
    (tokenizer, wrapped), encoder = load_tokenizer(name), load_encoder(name)
    special_ids = (wrapped.cls_token_id, wrapped.sep_token_id)
    if None in special_ids or encoder.config.is_encoder_decoder:
        raise InputError(f"{name} is not a BERT-like encoder; name one such as google-bert/bert-base-uncased")
    encoder.config.name_or_path = ""  # it may be a path on this machine
    return tokenizer, encoder, special_ids
