"""Trains and caches the models for tables.py, each with a record of its run."""

import json
import logging
import sys
import time
from pathlib import Path
from typing import NamedTuple

import hf_mtslu


class Run(NamedTuple):
    corpus: str
    preset: str
    target: str | None = None
    act_feature: bool = False
    first_turns_only: bool = False

    @property
    def name(self):
        flags = ["acts"] * self.act_feature + ["first"] * self.first_turns_only
        return "-".join([self.corpus, self.preset, *filter(None, [self.target]), *flags])


# Chen's models take about 100 labelled messages a batch, twice the paper's, since small batches are slow on a CPU.
# Those that read the history have the unlabelled replies in the batch too.
BATCH_SIZES = {"tagger": 100, "encoder-tagger": 100, "history-tagger": 200, "memnet": 200}


class _EpochLogger(logging.Handler):
    """Records the last epoch and the best epoch of the final stage, from the training log."""

    def emit(self, record):
        if record.msg.startswith("Epoch"):
            self.last_epoch = record.args[0]
        elif record.msg.startswith("Keeping"):
            self.best_epoch = record.args[0]
        print(f"  {record.getMessage()}", file=sys.stderr, flush=True)


def train_or_load(run, corpora, runs):
    """Returns the checkpoint directory and the record of `run`, which is trained unless `runs` has it."""
    directory, record_path = Path(runs, run.name), Path(runs, f"{run.name}.json")
    if not record_path.exists():
        print(f"Training {run.name}", file=sys.stderr, flush=True)
        options = {name: value for name, value in run._asdict().items() if name != "corpus"}
        logger, handler, start_time = logging.getLogger("hf_mtslu"), _EpochLogger(), time.process_time()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        batch_size = None if run.first_turns_only else BATCH_SIZES.get(run.preset)
        hf_mtslu.train(Path(corpora, run.corpus), output=directory, batch_size=batch_size, **options)
        logger.removeHandler(handler)
        cpu_seconds = time.process_time() - start_time
        record_path.write_text(
            json.dumps({"epochs": handler.last_epoch, "best": handler.best_epoch, "cpu": cpu_seconds})
        )
    return directory, json.loads(record_path.read_text())
