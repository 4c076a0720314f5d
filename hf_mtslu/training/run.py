"""`hf_mtslu.train` and `hf_mtslu.new_model`."""

import hashlib
import logging
import os
import re
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Unpack

import torch
from accelerate import Accelerator
from safetensors import SafetensorError

from .. import __version__
from ..checkpoint.onnx_graph import export
from ..checkpoint.push import check_access, push
from ..checkpoint.torch_loading import load_torch_model, without_progress_bars
from ..data.annotations import Conversations, convert_to_dicts
from ..data.source import Source, open_data
from ..data.training_record import TrainingRecord
from ..evaluation.scores import compute_scores
from ..remote_code.errors import InputError
from ..remote_code.label_config import LabelConfig
from ..remote_code.modeling_base import MtsluModel
from ..remote_code.modeling_pretrained import MtsluPreTrainedModel
from ..remote_code.torch_engine import TorchEngine
from ..runtime.checkpoint import CONFIG_FILE, WEIGHTS_FILE, find_checkpoint
from ..runtime.loading import load
from ..runtime.parallel import predict_all
from ..terminal import log_to_stderr_by_default
from .card import write_run_card
from .choice import choose_preset
from .corpus import AnnotatedCorpus, read_corpus
from .devices import create_accelerator, synchronize_errors
from .options import PRESETS, TRACKER_PRESET, OptionKeywords, Options, build_options
from .presets.tracker import build_tracker, write_tracker_card
from .pseudo_labels import add_pseudo_labels
from .recipe import Recipe, TrainingJob
from .stages import TrainingResult, prepare_labels, run_stages
from .trainer import TrainerState, fit
from .transfer import transfer_weights
from .value_rules import add_real_words, merge_value_rules
from .workspace import Workspace

logger = logging.getLogger(__name__)


@log_to_stderr_by_default()
def train(
    *data: Any,
    output: str | os.PathLike[str],
    encoding: str | None = None,
    columns: dict[str, str] | None = None,
    roles: dict[str, str] | None = None,
    **option_values: Unpack[OptionKeywords],
) -> Path:
    """Trains on one or more DATA, writes the checkpoint to `output`, and returns that directory.

    Args:
        data: Files, directories, corpus names, Hub datasets or conversations in memory.
        output: The checkpoint directory. A model that is there stays until the new one is complete.
        encoding: The encoding of the text files. By default it is detected.
        columns: Maps a table's column names to the standard ones.
        roles: Maps the data's speaker names to roles.
        option_values: The other options of `mtslu train`, with underscores for hyphens, as in `batch_size=32`. Slot
            types are a dict, as in `slot_types={"when": "date"}`.
    """
    options = build_options(option_values)
    workspace = Workspace(output)
    workspace.validate_output()
    sources = [open_data(item, encoding=encoding, columns=columns, roles=roles) for item in _flatten_data(data)]
    options, initial_model = _load_initial_model(options)
    with create_accelerator(options, workspace.output_directory) as accelerator, ExitStack() as stack:
        with synchronize_errors():
            corpus = read_corpus(sources)
            options = replace(options, preset=options.preset or choose_preset(corpus, options))
            with accelerator.autocast():
                labels = None if options.preset == TRACKER_PRESET else prepare_labels(corpus, options)
            run = _Run(corpus, options, initial_model, accelerator, workspace)
            if accelerator.is_main_process:
                if options.push_to_hub:
                    check_access(options.push_to_hub, options.public)
                stack.enter_context(workspace.acquire(run.id, options.resume))
                accelerator.init_trackers("mtslu", {"preset": options.preset, "seed": options.seed})
        record = _load_training_record(initial_model)
        write_checkpoint = run.train_tracker if labels is None else run.train_tagger(*labels)
        with synchronize_errors():
            if is_main_process := accelerator.is_main_process:
                fingerprint = write_checkpoint()
                record.add(convert_to_dicts(corpus.train), convert_to_dicts(corpus.validation))
                record.save(fingerprint)
                workspace.publish()
                logger.info("The model is in %s.", output)
    if is_main_process and options.push_to_hub:
        push(workspace.output_directory, options.push_to_hub, options.public)
    return workspace.output_directory


class _Run:
    """One call of `train`, from its prepared data to a checkpoint in the workspace's staging directory."""

    def __init__(
        self,
        corpus: AnnotatedCorpus,
        options: Options,
        initial_model: MtsluModel | None,
        accelerator: Accelerator,
        workspace: Workspace,
    ) -> None:
        self.corpus, self.options, self.initial_model = corpus, options, initial_model
        self.accelerator, self.workspace = accelerator, workspace
        self.id = _compute_run_id(corpus, options, initial_model, accelerator.num_processes)

    def train_tagger(self, schema: LabelConfig, value_rules: dict[str, Any]) -> Callable[[], str]:
        """Trains in every process, and returns the function with which the main one writes the checkpoint."""
        job = TrainingJob(self.options, self.corpus, schema, self.initial_model, self._fit_component)
        recipe = _apply_options(_build_recipe(job, value_rules), self.options)
        result = run_stages(recipe, self.corpus, self._fit_stage, self.accelerator, self.options.seed)
        return partial(self._write_tagger, recipe, result)

    def _fit_stage(self, recipe: Recipe[MtsluModel], stage: str, validation: Conversations) -> TrainerState:
        state_path = self.workspace.get_state_path(self.id, stage)
        return fit(recipe, convert_to_dicts(validation), self.accelerator, self.options.seed, state_path)

    def _fit_component(self, recipe: Recipe[MtsluModel], stage: str) -> TrainerState:
        return self._fit_stage(_apply_options(recipe, self.options), stage, self.corpus.validation)

    def _write_tagger(self, recipe: Recipe[MtsluModel], result: TrainingResult) -> str:
        directory, validation = self.workspace.staging_directory, convert_to_dicts(self.corpus.validation)
        fingerprint = _save_and_export(recipe.model, directory)
        if result.scores is None and validation:
            result = result._replace(scores=compute_scores(validation, predict_all(load(directory), validation)))
        write_run_card(directory, recipe, result, self.corpus, self.options, self.accelerator)
        return fingerprint

    def train_tracker(self) -> str:
        """Builds the tracker in the main process alone, writes it, and returns its fingerprint."""
        directory, parent, corpus = self.workspace.staging_directory, self.options.parent, self.corpus
        model, epoch_count = build_tracker(
            corpus,
            self.options,
            find_checkpoint(parent) if parent else None,
            self.accelerator.device,
            self.workspace.get_state_path(self.id, TRACKER_PRESET),
        )
        fingerprint = _save_and_export(model, directory)
        write_tracker_card(directory, corpus, epoch_count)
        return fingerprint


def new_model(*data: Any, **option_values: Unpack[OptionKeywords]) -> MtsluModel:
    """Returns a torch model with new heads for the labels of DATA, for `transformers.Trainer` or a custom loop.

    Args:
        data: The training data, in any form that `train` takes.
        option_values: The options of `train` that define a model, such as `preset`, `encoder` and `init`.
    """
    options, initial_model = _load_initial_model(build_options(option_values))
    corpus = read_corpus([open_data(item) for item in _flatten_data(data)], hold_out=False)
    options = replace(options, preset=options.preset or "fast")
    if options.preset == TRACKER_PRESET:
        raise InputError(f"new_model builds the taggers; call train with preset={TRACKER_PRESET!r} for the tracker")
    schema, value_rules = add_pseudo_labels(corpus, options)
    record = _load_training_record(initial_model)
    record.add(convert_to_dicts(corpus.train), [])
    recipe = _build_recipe(TrainingJob(options, corpus, schema, initial_model, None), value_rules)
    recipe.finalize()
    recipe.model.after_saving = partial(_save_training_record, record)
    return recipe.model


def _flatten_data(data: tuple[Any, ...]) -> list[Any]:
    """Returns one item per DATA. A list of paths or sources is several DATA, and any other list is conversations."""
    if (
        len(data) == 1
        and isinstance(data[0], list | tuple)
        and all(isinstance(item, str | os.PathLike | Source) for item in data[0])
    ):
        data = tuple(data[0])
    if not data:
        raise InputError('there is no data to train on; try train("calls.jsonl", output="my-nlu")')
    return list(data)


def _load_initial_model(options: Options) -> tuple[Options, MtsluModel | None]:
    """Returns `options` with the preset of the model that `options.init` names, and that model if there is one."""
    if not options.parent:
        return options, None
    with without_progress_bars():
        model = load_torch_model(find_checkpoint(options.parent))
    if options.preset not in (None, model.config.preset):
        raise InputError(f"{options.init} is a {model.config.preset} model, not {options.preset}; omit the preset")
    return replace(options, preset=model.config.preset), model


def _get_fingerprint(model: MtsluModel) -> str:
    is_tracker = model.config.preset == TRACKER_PRESET
    return (model.create_turn_processor() if is_tracker else TorchEngine(model)).fingerprint


def _load_training_record(initial_model: MtsluModel | None) -> TrainingRecord:
    """Returns the record of `initial_model`, since a fine-tuned model has seen that data too, or an empty record."""
    return (initial_model and TrainingRecord.find(_get_fingerprint(initial_model))) or TrainingRecord()


def _save_training_record(record: TrainingRecord, model: MtsluModel) -> None:
    record.save(_get_fingerprint(model))


def _compute_run_id(
    corpus: AnnotatedCorpus, options: Options, initial_model: MtsluModel | None, process_count: int
) -> str:
    """Returns a hash of everything that determines the model. Runs with equal ids can resume one another."""
    settings = replace(options, resume=False, push_to_hub=None, public=False, report_to=None)
    paths = [Path(name).expanduser() for name in (options.encoder, options.vectors) if name]
    mtimes = [file.stat().st_mtime for path in paths for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    fingerprint = initial_model and _get_fingerprint(initial_model)
    digest = hashlib.sha256(ascii((__version__, asdict(settings), fingerprint, mtimes, process_count)).encode())
    for conversation in corpus.train + corpus.validation:
        digest.update(ascii(conversation).encode())
    return digest.hexdigest()[:16]


def _apply_options(recipe: Recipe[MtsluModel], options: Options) -> Recipe[MtsluModel]:
    recipe.epochs = recipe.epochs and (options.epochs or recipe.epochs)
    recipe.learning_rate = options.learning_rate or recipe.learning_rate
    recipe.sampler.batch_size = options.batch_size or recipe.sampler.batch_size
    return recipe


def _build_recipe(job: TrainingJob[MtsluModel], value_rules: dict[str, Any]) -> Recipe[MtsluModel]:
    torch.manual_seed(job.options.seed)
    recipe = import_module(f".presets.{PRESETS[str(job.options.preset)]}", __package__).build_recipe(job)
    model = recipe.model
    model.config.preset = job.options.preset
    if job.initial_model is not None:
        transfer_weights(job.initial_model, model)
        value_rules = merge_value_rules(job.initial_model.value_rules, value_rules, job.schema.labels.get("slots", []))
    if model.tokenizer is not None:
        add_real_words(value_rules, model.tokenizer)
    model.value_rules = value_rules if "values" in model.config.roles else {}
    return recipe


def _save_and_export(model: MtsluPreTrainedModel, directory: Path) -> str:
    """Writes the weights and the ONNX graph, and returns the fingerprint of the saved weights.

    `model` loses its weights and its tokenizer, since the export loads a second copy of them.
    """
    _save_in_half_precision(model, directory)
    model.to("meta")
    model.tokenizer = None  # type: ignore[assignment]
    return export(directory)


def _save_in_half_precision(model: MtsluPreTrainedModel, directory: Path) -> None:
    model.cpu()
    # Half precision halves the file size. Both runtimes compute in single precision.
    weights = {
        name: weight.half() if weight.is_floating_point() else weight for name, weight in model.state_dict().items()
    }
    try:
        model.save_pretrained(directory, state_dict=weights)
    except SafetensorError as error:  # it reports the errno only in its message
        if match := re.search(r"os error (\d+)", str(error)):
            raise OSError(int(match[1]), os.strerror(int(match[1])), os.fspath(directory)) from None
        raise
    shutil.copymode(directory / CONFIG_FILE, directory / WEIGHTS_FILE)  # safetensors creates its file with mode 0600
