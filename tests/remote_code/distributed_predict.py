"""Runs `Trainer.predict` in each process that torchrun starts. Arguments: the checkpoints' directories."""

import json
import sys
from pathlib import Path

import numpy as np
from transformers import Trainer, TrainingArguments

import hf_mtslu
from hf_mtslu.checkpoint.torch_loading import load_torch_model

conversations = json.loads(Path("conversations.json").read_text())
for index, directory in enumerate(sys.argv[1:]):
    model = load_torch_model(Path(directory))
    arguments = TrainingArguments("unused", per_device_eval_batch_size=2, use_cpu=True, ddp_backend="gloo")
    assert arguments.world_size == 2
    output = Trainer(model, arguments, hf_mtslu.Collator(model)).predict(conversations)
    np.savez(f"{index}-{arguments.process_index}.npz", *output.predictions, *output.label_ids)
