"""The stages of a run: pseudo-labelling, training, calibration, the refit on the holdout, and the matcher."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from accelerate import Accelerator

from ..data.annotations import Conversations, convert_to_dicts
from ..evaluation.scores import compute_scores
from ..remote_code.label_config import LabelConfig
from ..remote_code.messages import STATE
from ..remote_code.modeling_base import MtsluModel
from ..remote_code.torch_engine import create_torch_predictor
from .arguments import TRAINER
from .calibration import calibrate_model
from .corpus import AnnotatedCorpus, count_messages
from .devices import log_errors_only, synchronize_errors
from .dialogue.tracker_fitting import fit_tracker
from .options import BASELINES, PRESETS, Options
from .pseudo_labels import add_pseudo_labels
from .recipe import Recipe
from .trainer import TrainerState
from .validation import select_main_metrics

logger = logging.getLogger(__name__)

_HOLDOUT_METHOD = "They were measured on a holdout, before the model was trained on that too."
_LEAVE_ONE_OUT_METHOD = "Each example was left out in turn and matched to the others, before any tuning of the encoder."
_MIN_SCORED_MESSAGE_COUNT = 20

# Runs the training loop on a recipe, given the stage's name and its validation data.
FitStage = Callable[[Recipe[MtsluModel], str, Conversations], TrainerState]


class TrainingResult(NamedTuple):
    state: TrainerState | None  # None if the training loop did not run
    scores: dict[str, Any] | None = None  # on data that was trained on later; None if a validation split gives them
    scoring_method: str = ""


def prepare_labels(corpus: AnnotatedCorpus, options: Options) -> tuple[LabelConfig, dict[str, Any]]:
    """Adds pseudo-labels to `corpus`, and returns the schema and the value rules.

    The first stage and the refit stage are labelled separately, so that no holdout data leaks into the first.
    """
    if not corpus.holdout or PRESETS[str(options.preset)] in BASELINES:
        return add_pseudo_labels(corpus, options)
    corpus.refit_corpus = corpus.merge_holdout()
    schema, value_rules = add_pseudo_labels(corpus.refit_corpus, options)
    with log_errors_only():  # the messages would be duplicates
        add_pseudo_labels(corpus, options)
    return schema, value_rules


def run_stages(
    recipe: Recipe[MtsluModel], corpus: AnnotatedCorpus, fit_stage: FitStage, accelerator: Accelerator, seed: int
) -> TrainingResult:
    """Trains and calibrates `recipe.model`, which is complete only in the main process.

    After a refit stage, `corpus.train` includes the holdout.
    """
    result = TrainingResult(None)
    if recipe.epochs:
        _log_validation_source(corpus)
        result = TrainingResult(fit_stage(recipe, "model", corpus.validation))
    if corpus.refit_corpus is not None:
        with synchronize_errors():
            if accelerator.is_main_process and recipe.epochs and corpus.validation:
                scores = _calibrate_on_holdout(recipe, corpus, accelerator)
                result = TrainingResult(result.state, scores, _HOLDOUT_METHOD)
        corpus.train, corpus.validation = corpus.refit_corpus.train, corpus.refit_corpus.validation
        if recipe.epochs:
            logger.info("Refitting on all the data, including the holdout.")
            fit_stage(_build_refit_recipe(recipe, corpus), "refit", [])
    recipe.finalize()
    with synchronize_errors():
        if accelerator.is_main_process:
            matcher_scores = _fit_matcher(recipe, corpus, accelerator, tune_encoder=True)
            if matcher_scores is not None and not (recipe.epochs or corpus.validation):
                result = TrainingResult(None, matcher_scores, _LEAVE_ONE_OUT_METHOD)
            if corpus.validation:
                calibrate_model(recipe.model.cpu(), corpus.validation)
            fit_tracker(recipe.model.to(accelerator.device), corpus, seed)
    _log_scores(result, corpus)
    return result


def _log_validation_source(corpus: AnnotatedCorpus) -> None:
    if corpus.holdout:
        logger.info("The data has no validation split, so %d conversations are held out.", len(corpus.holdout))
    elif not corpus.validation:
        logger.info("There are too few examples for a holdout, so there will be no validation scores.")


def _log_scores(result: TrainingResult, corpus: AnnotatedCorpus) -> None:
    if result.scoring_method == _HOLDOUT_METHOD and count_messages(corpus.holdout) < _MIN_SCORED_MESSAGE_COUNT:
        logger.info("The holdout is too small for a meaningful score. Try the model with `mtslu chat`.")
    elif result.scores:
        summary = ", ".join(f"{name} {100 * value:.1f}" for name, value in select_main_metrics(result.scores).items())
        logger.info("Scores: %s. %s", summary, result.scoring_method)


def _fit_matcher(
    recipe: Recipe[MtsluModel], corpus: AnnotatedCorpus, accelerator: Accelerator, *, tune_encoder: bool
) -> dict[str, Any] | None:
    """Returns the matcher's leave-one-out scores, or None if the recipe has no matcher."""
    if recipe.matcher_trainer is None:
        return None
    with accelerator.autocast():
        return recipe.matcher_trainer.fit(corpus.train, accelerator.device, tune_encoder=tune_encoder)


def _calibrate_on_holdout(
    recipe: Recipe[MtsluModel], corpus: AnnotatedCorpus, accelerator: Accelerator
) -> dict[str, Any]:
    """Calibrates the model before it is trained on the holdout, and returns its scores on the holdout."""
    _fit_matcher(recipe, corpus, accelerator, tune_encoder=False)
    # A matcher's fixed scales suit real messages. Held-out examples are easier, and would make them too steep.
    frozen_heads = ("intent", "out_of_scope") if recipe.is_intent_from_matcher else ()
    calibrate_model(recipe.model.cpu(), corpus.validation, frozen_heads)
    validation = convert_to_dicts(corpus.validation)
    predictions = ({"messages": results} for results in create_torch_predictor(recipe.model)(validation))
    scores = compute_scores(validation, predictions)
    if recipe.matcher_trainer is not None:
        recipe.matcher_trainer.model.matcher = None
    # The value rules were learned from the holdout too, and the state tracker is not yet fitted.
    return {name: metrics for name, metrics in scores.items() if name not in ("values", STATE)}


def _build_refit_recipe(recipe: Recipe[MtsluModel], corpus: AnnotatedCorpus) -> Recipe[MtsluModel]:
    """Returns the recipe of a short run on all the data, in which each holdout conversation occurs twice."""
    conversations = [conversation.messages for conversation in corpus.train + corpus.holdout]
    epochs = max(1, recipe.epochs // TRAINER.refit_epoch_divisor)
    return replace(
        recipe,
        sampler=replace(recipe.sampler, conversations=conversations),
        epochs=epochs,
        early_stopping_epochs=epochs + 1,
        learning_rate=recipe.learning_rate * TRAINER.refit_lr_multiplier,
    )
