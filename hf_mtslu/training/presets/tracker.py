"""The `tracker` preset: the pretrained tracker with one schema, fine-tuned if the data has state labels."""

import logging
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch
from tokenizers import Tokenizer

from ...checkpoint.card import format_code_span, write_card
from ...checkpoint.encoders import load_encoder
from ...data.annotations import convert_to_dicts
from ...evaluation.scores import compute_scores
from ...remote_code.errors import InputError
from ...remote_code.label_config import TOKENIZER_FILE
from ...remote_code.messages import STATE
from ...remote_code.modeling_tracker import TrackerConfig, TrackerModel
from ...remote_code.tracker_domain import assign_slots
from ...remote_code.tracker_processor import ENCODER_GRAPH_FILE
from ...runtime.checkpoint import read_config
from ...runtime.loading import load
from ...runtime.onnx_tracker import TrackerFiles, load_backend, read_tracker_weights
from ...runtime.parallel import predict_all
from ...runtime.schema_loading import (
    PreparedSchema,
    find_tracker_files,
    find_unsupported_reason,
    list_example_lines,
    prepare_schema,
)
from ..arguments import TRACKER_FINE_TUNING
from ..corpus import AnnotatedCorpus
from ..options import Options
from ..schema_learning import build_domain_schema
from ..tracker.domain_inference import accumulates_state, add_domain_tasks
from ..tracker.fine_tuning import fine_tune_network
from ..tracker.pretrain import ENCODER
from ..tracker.state_labels import add_labelled_slots

logger = logging.getLogger(__name__)

_CREDIT = (
    "The data of the pretrained tracker, whose weights are under CC BY-SA 4.0: SGD and SGD-X (CC BY-SA 4.0), "
    "Taskmaster-1 and -2 (CC BY 4.0), STARv2 (Apache-2.0), LUCID (Apple's sample code licence), Seal-Tools "
    "(Apache-2.0), HWU64 (CC BY 4.0), SNIPS (CC0) and generated dialogues."
)
_ARCHITECTURE_KEYS = ("vocab_size", "static_width", "width", "layer_count", "calibration")
_ENCODER_KEYS = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")


def _create_model(prepared: PreparedSchema, files: TrackerFiles) -> TrackerModel:
    stored, encoder = read_config(files.directory), load_encoder(ENCODER)
    config = TrackerConfig(
        **vars(prepared.label_config),
        **{key: stored[key] for key in _ARCHITECTURE_KEYS},
        encoder_options={key: getattr(encoder.config, key) for key in _ENCODER_KEYS},
    )
    model = TrackerModel(config)
    weights = {name: torch.from_numpy(array) for name, array in read_tracker_weights(files.directory).items()}
    weights |= {f"encoder.{name}": encoder.state_dict()[name] for name in model.encoder.state_dict()}
    model.load_state_dict(weights)
    tokenizer = Tokenizer.from_file(str(files.tokenizer)).to_str().encode()
    model.data_files = {TOKENIZER_FILE: tokenizer, ENCODER_GRAPH_FILE: files.encoder_graph.read_bytes()}
    model.set_schema(prepared.value_rules, prepared.examples)
    return model


def build_tracker(
    corpus: AnnotatedCorpus, options: Options, parent: Path | None, device: torch.device, checkpoint_path: Path
) -> tuple[TrackerModel, int]:
    """Returns the model and the number of epochs that it trained. `parent` is a tracker's checkpoint to start from."""
    schema, conversations = build_domain_schema(corpus, options.slot_types or {}), corpus.train + corpus.holdout
    # The holdout stays out of fine-tuning, so that the card's scores are of unseen conversations.
    labelled = [item for item in corpus.train if item.state_count]
    lines = list_example_lines([item for item in conversations if not item.state_count])
    if parent is not None and not (schema.intents or schema.slots):
        raise InputError(
            f"name the schema of {options.init} as DATA too, since a tracker's checkpoint has no example lines"
        )
    schema = add_labelled_slots(schema, labelled)
    if reason := find_unsupported_reason(schema, [line.text for line in lines]):
        raise InputError(f"{reason}; omit --preset")
    files = TrackerFiles.from_checkpoint(parent) if parent else find_tracker_files()
    encode = cache(load_backend(files, 1, None).message_encoder.encode)
    schema, labelled, requests = add_domain_tasks(schema, labelled, encode)
    schema = replace(schema, accumulates_state=accumulates_state(assign_slots(schema, lines), labelled))
    prepared = prepare_schema(schema, lines + requests, files)
    model = _create_model(prepared, files)
    if not labelled:
        return model, 0
    arguments = replace(
        TRACKER_FINE_TUNING,
        seed=options.seed,
        batch_size=options.batch_size or TRACKER_FINE_TUNING.batch_size,
        learning_rate=options.learning_rate or TRACKER_FINE_TUNING.learning_rate,
    )
    backend = load_backend(files, 1, prepared.value_rules.get("locale"))
    network = model.network.to(device)
    epoch_count, value_rules = fine_tune_network(
        network, backend, prepared, labelled, arguments, options.epochs, checkpoint_path
    )
    model.set_schema(value_rules, prepared.examples)
    return model, epoch_count


def write_tracker_card(directory: Path, corpus: AnnotatedCorpus, epoch_count: int) -> None:
    sources = "\n".join(dict.fromkeys(f"- {format_code_span(source.name)}" for source in corpus.sources))
    sections = [f"## Training data\n\n{sources}\n- {_CREDIT}"]
    if epoch_count:
        sections.append(f"The network was fine-tuned on the state labels for {epoch_count} epochs.")
    if validation := convert_to_dicts(item for item in corpus.validation if item.state_count):
        accuracy = compute_scores(validation, predict_all(load(directory), validation))[STATE]["joint_goal_accuracy"]
        sections.append(f"The joint goal accuracy on {len(validation):,} validation conversations is {accuracy:.1%}.")
        logger.info(sections[-1])
    write_card(directory, "\n\n".join(sections), license="cc-by-sa-4.0", base_model=ENCODER)
