"""`accurate`: a cascade of the memory network and a transformer stage for the messages that it is uncertain about."""

import copy
import logging
from typing import Any

import torch

from ...checkpoint.encoders import load_bert_like
from ...remote_code.errors import InputError
from ...remote_code.label_config import LabelConfig
from ...remote_code.messages import SPEAKERS
from ...remote_code.modeling_accurate import AccurateConfig, AccurateModel
from ...remote_code.modeling_cascade import CascadeConfig, CascadeModel, TransformerStageModel
from ...remote_code.modeling_fast import FastModel
from ..arguments import ACCURATE, MEMORY_NETWORK, TRAINER
from ..auxiliary.attachment import MUON_PREFIXES
from ..auxiliary.cpu_gru import install_cpu_gru
from ..auxiliary.shared_rows import share_rows
from ..recipe import Recipe, TrainingJob
from ..transfer import transfer_weights
from ..vocabulary import ENGLISH_ENCODER, get_hub_id, resolve_encoder_name
from .memory_network import build_memory_recipe, get_early_stopping_epochs
from .piece_embeddings import extract_encoder_embeddings, extract_model_embeddings, is_open_domain, load_base_embeddings

logger = logging.getLogger(__name__)

_STAGE_PREFIX = "transformer_stage."  # of the transformer stage's parameter names


def build_recipe(job: TrainingJob[CascadeModel | AccurateModel]) -> Recipe[FastModel]:
    if job.options.encoder == "none":
        raise InputError("the preset accurate needs a pretrained encoder; name one, or use the preset fast")
    encoder_name, initial_model = None, job.initial_model
    # A format 1 checkpoint is the transformer stage alone.
    initial_stage = initial_model.transformer_stage if isinstance(initial_model, CascadeModel) else initial_model
    tokenizer: Any
    if initial_model is not None and initial_stage is not None:
        tokenizer, encoder = initial_model.tokenizer, initial_stage.encoder
        cls_id, sep_id = initial_model.config.cls_token_id, initial_model.config.sep_token_id
    else:
        encoder_name = resolve_encoder_name(job.options.encoder, job.corpus.get_texts())
        logger.info("Encoder and vocabulary: %s.", encoder_name)
        tokenizer, encoder, (cls_id, sep_id) = load_bert_like(encoder_name)
    if isinstance(initial_model, CascadeModel):
        embeddings = extract_model_embeddings(initial_model)
    elif encoder_name == ENGLISH_ENCODER and job.options.uses_base:
        embeddings = load_base_embeddings(job.schema)
    else:
        map_to_base = job.options.init != "none" and not is_open_domain(job.schema)
        embeddings = extract_encoder_embeddings(tokenizer, encoder, map_to_base=map_to_base)
    recipe = build_memory_recipe(
        job,
        embeddings,
        CascadeModel,
        encoding="tandem",
        cls_token_id=cls_id,
        sep_token_id=sep_id,
        transformer_roles=_select_transformer_roles(job.schema),
    )
    _add_transformer_stage(recipe, encoder, initial_stage)
    _set_schedule(recipe, job)
    recipe.base_model = get_hub_id(encoder_name)
    return recipe


def _set_schedule(recipe: Recipe[FastModel], job: TrainingJob[Any]) -> None:
    """Sets the epoch count, and the fraction of each epoch that the transformer stage trains on."""
    epoch_budget = ACCURATE.slot_epoch_budget if "slots" in job.schema.labels else ACCURATE.class_epoch_budget
    recipe.epochs = job.options.epochs or recipe.sampler.compute_epoch_count(
        epoch_budget, MEMORY_NETWORK.min_epochs, ACCURATE.max_epochs
    )
    recipe.early_stopping_epochs = get_early_stopping_epochs(recipe.epochs)
    passes = max(ACCURATE.transformer_epoch_budget / recipe.sampler.message_count**0.5, ACCURATE.min_transformer_passes)
    recipe.model.config.transformer_sample_rate = round(
        min(passes / recipe.epochs, CascadeConfig.transformer_sample_rate), 3
    )


def _select_transformer_roles(schema: LabelConfig) -> list[str]:
    """Returns the roles with intents, or else all labelled roles. The other role's text is generated, and easy."""
    return schema.roles.get("intent") or [
        role for role in SPEAKERS if any(role in roles for roles in schema.roles.values())
    ]


def _add_transformer_stage(recipe: Recipe[FastModel], encoder: Any, initial_stage: AccurateModel | None) -> None:
    """Adds the second network to `recipe.model`, with the weights of `encoder` and of any `initial_stage`."""
    model = recipe.model
    assert isinstance(model, CascadeModel)
    if model.config.vocab_size > encoder.config.vocab_size:
        encoder.resize_token_embeddings(model.config.vocab_size, mean_resizing=False)
    model.config.encoder_config = copy.deepcopy(encoder.config)
    model.config.transformer_stage_size = (
        initial_stage.config.hidden_size if initial_stage else AccurateConfig.hidden_size
    )
    model.transformer_stage = stage = TransformerStageModel(model.config)
    if initial_stage is not None:
        transfer_weights(initial_stage, stage)
    stage.encoder.load_state_dict({name: encoder.state_dict()[name] for name in stage.encoder.state_dict()})
    stage.slot_compatibility = copy.deepcopy(model.slot_compatibility)
    # The embeddings are at least half of a small encoder's weights, and training would update few of their rows.
    stage.encoder.get_input_embeddings().requires_grad_(False)
    # On a CPU, dropout and the backward pass of fused attention would together double the time of a step.
    stage.encoder.set_attn_implementation("sdpa" if torch.accelerator.is_available() else "eager")
    for module in stage.encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0

    learning_rates = {
        "encoder.": ACCURATE.encoder_learning_rate * TRAINER.get_encoder_lr_multiplier(encoder.config.hidden_size),
        "requests.": MEMORY_NETWORK.request_head_lr_multiplier * ACCURATE.learning_rate,
        "": ACCURATE.learning_rate,
    }
    for prefix, learning_rate in learning_rates.items():
        recipe.lr_multipliers[_STAGE_PREFIX + prefix] = learning_rate / recipe.learning_rate
    recipe.muon_prefixes += tuple(_STAGE_PREFIX + prefix for prefix in MUON_PREFIXES)
    recipe.finalizers += [share_rows(stage), install_cpu_gru(stage.tracker)]
