"""Attaches the label priors and the training-only layers to a memory network."""

from collections.abc import Callable

from ...remote_code.modeling_memory import MemoryModel
from ..label_pairs import find_intent_topics, set_slot_priors
from ..recipe import TrainingJob
from .cpu_gru import install_cpu_gru
from .next_slot_loss import add_next_slot_loss
from .shared_rows import share_rows

# The layers whose hidden matrices Muon trains.
MUON_PREFIXES = ("memory.", "tracker.", "attention.query.", "context.", "guide.", "tagger.")


def attach_auxiliaries(model: MemoryModel, job: TrainingJob) -> list[Callable[[], None]]:
    """Returns the functions that remove the training-only layers again."""
    set_slot_priors(model, job.corpus.train, job.initial_model)
    model.config.intent_topics = find_intent_topics(model.config, job.corpus.train)
    return [share_rows(model), add_next_slot_loss(model), install_cpu_gru(model.tracker)]
