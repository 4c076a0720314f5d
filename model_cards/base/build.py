"""Rebuilds the pretrained base, in about 17 CPU minutes.

    python -m model_cards.base.build CORPORA

CORPORA is a directory of conversations in our format, with the files that corpora.py names.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

import hf_mtslu
from hf_mtslu.checkpoint.encoders import load_bert_like
from hf_mtslu.labeling.lexicon import list_vocabulary_words
from hf_mtslu.remote_code.label_config import TOKENIZER_FILE, VALUES_FILE
from hf_mtslu.runtime.checkpoint import CONFIG_FILE, WEIGHTS_FILE
from hf_mtslu.training.base import BASE_DIRECTORY, SENTENCES_FILE
from hf_mtslu.training.vocabulary import ENGLISH_ENCODER
from model_cards.base.corpora import build_pretraining_conversations, sample_pretraining_sentences
from model_cards.base.generated import NAME_SEEDS
from model_cards.base.sentences import distil_table, encode_with_teacher, quantize_int8, tokenize_texts

_NAME_COUNTS = {"first": 700, "last": 700, "city": 300, "brand": 150}
_VALIDATION_SIZE = 400


def find_similar_names(tokenizer: Tokenizer, table: Tensor) -> dict[str, list[str]]:
    table, ids = torch.nn.functional.normalize(table - table.mean(0)), tokenizer.get_vocab()
    words = [word for word in list_vocabulary_words(tokenizer) if word.isascii() and word in ids]
    vectors, names = table[[ids[word] for word in words]], {}
    for kind, seeds in NAME_SEEDS.items():
        centroid = table[[ids[seed] for seed in seeds.split() if seed in ids]].mean(0)
        names[kind] = [words[index] for index in (vectors @ centroid).topk(_NAME_COUNTS[kind]).indices]
    return names


def build_network(corpora: Path, output: Path, epochs: int) -> None:
    tokenizer, encoder, _ = load_bert_like(ENGLISH_ENCODER)
    conversations = build_pretraining_conversations(
        corpora, find_similar_names(tokenizer, encoder.get_input_embeddings().weight.data)
    )
    # The base keeps the encoder's vocabulary exactly, so text that would add to it is left out.
    unknown = tokenizer.token_to_id("[UNK]")
    texts = (" ".join(message["content"] for message in conversation["messages"]) for conversation in conversations)
    kept = [
        conversation
        for conversation, text in zip(conversations, texts, strict=True)
        if unknown not in tokenizer.encode(text).ids
    ]
    Random(0).shuffle(kept)
    with tempfile.TemporaryDirectory() as temporary_directory:
        data, checkpoint = Path(temporary_directory, "pretraining"), Path(temporary_directory, "model")
        data.mkdir()
        for split, items in (("validation", kept[:_VALIDATION_SIZE]), ("train", kept[_VALIDATION_SIZE:])):
            (data / f"{split}.jsonl").write_text("".join(json.dumps(conversation) + "\n" for conversation in items))
        hf_mtslu.train(
            data, output=checkpoint, preset="fast", init="none", encoder=ENGLISH_ENCODER, epochs=epochs, batch_size=256
        )
        for name in (CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE, VALUES_FILE):
            shutil.copy(checkpoint / name, output)


def build_sentences(corpora: Path, output: Path) -> None:
    tokenizer, encoder, special_ids = load_bert_like(ENGLISH_ENCODER)
    sentences = list(filter(None, tokenize_texts(sample_pretraining_sentences(corpora), tokenizer)))
    piece_vectors = encode_with_teacher([[piece] for piece in range(tokenizer.get_vocab_size())], encoder, special_ids)
    targets = encode_with_teacher(sentences, encoder, special_ids)
    table = distil_table(piece_vectors, encoder.get_input_embeddings().weight.data, sentences, targets)
    save_file(quantize_int8(table), output / SENTENCES_FILE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, default=BASE_DIRECTORY)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--parts", nargs="+", choices=["sentences", "network"], default=["sentences", "network"])
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    if "sentences" in arguments.parts:
        build_sentences(arguments.corpora, arguments.output)
    if "network" in arguments.parts:
        build_network(arguments.corpora, arguments.output, arguments.epochs)


if __name__ == "__main__":
    main()
