"""`fast`: the memory network on word-piece embeddings, with a static matcher if there are few examples."""

import logging

from ...checkpoint.encoders import load_encoder, load_tokenizer
from ...remote_code.modeling_fast import FastModel
from ...remote_code.modeling_matching import StaticEncoder
from ..arguments import MATCHER
from ..base import load_sentence_embeddings
from ..choice import has_few_examples
from ..recipe import Recipe, TrainingJob
from ..vocabulary import ENGLISH_ENCODER, get_hub_id, resolve_encoder_name
from .memory_network import add_matcher, build_memory_recipe
from .piece_embeddings import (
    create_random_embeddings,
    extract_encoder_embeddings,
    extract_model_embeddings,
    is_open_domain,
    load_base_embeddings,
)

logger = logging.getLogger(__name__)


def build_recipe(job: TrainingJob[FastModel]) -> Recipe[FastModel]:
    encoder_name = None
    if job.initial_model:
        embeddings = extract_model_embeddings(job.initial_model)
    elif job.options.encoder == "none":
        logger.info("Vocabulary: the words of the training text.")
        embeddings = create_random_embeddings(job.corpus)
    else:
        encoder_name = resolve_encoder_name(job.options.encoder, job.corpus.get_texts())
        logger.info("Vocabulary and word vectors: %s.", encoder_name)
        if encoder_name == ENGLISH_ENCODER and job.options.uses_base:
            embeddings = load_base_embeddings(job.schema)
        else:
            map_to_base = job.options.uses_base and not is_open_domain(job.schema)
            tokenizer, encoder = load_tokenizer(encoder_name)[0], load_encoder(encoder_name)
            embeddings = extract_encoder_embeddings(tokenizer, encoder, map_to_base=map_to_base)
    recipe = build_memory_recipe(job, embeddings, FastModel)
    recipe.base_model = get_hub_id(encoder_name)
    uses_matcher = job.fit_component is not None and job.options.init != "none" and has_few_examples(job.corpus)
    if uses_matcher and (table := load_sentence_embeddings(embeddings.tokenizer)) is not None:
        recipe.model.config.encoding = "grams"
        add_matcher(recipe, job, StaticEncoder(table), MATCHER.static_ngram_weight)
    return recipe
