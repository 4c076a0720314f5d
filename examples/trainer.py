"""Trains a new model for your own labels with `transformers.Trainer`.

python examples/trainer.py examples/data/conversations.jsonl my-nlu
mtslu export my-nlu
"""

import argparse

from transformers import Trainer, TrainingArguments

import hf_mtslu

parser = argparse.ArgumentParser()
parser.add_argument("data")
parser.add_argument("output")
parser.add_argument("--epochs", type=int, default=30)
parser.add_argument("--encoder", help="`none` needs no download")
arguments = parser.parse_args()

dialogues = hf_mtslu.load_dialogues(arguments.data)["train"].train_test_split(test_size=0.1, seed=0)
# The heads follow the labels in the data. With init="assistant", it starts from that model's weights.
model = hf_mtslu.new_model(dialogues["train"], encoder=arguments.encoder)
trainer = Trainer(
    model,
    TrainingArguments(
        arguments.output,
        num_train_epochs=arguments.epochs,
        learning_rate=4e-3,  # the default suits large pretrained models, and is far too low for this one
        per_device_train_batch_size=4,  # conversations
        save_strategy="no",
    ),
    data_collator=hf_mtslu.Collator(model),
    train_dataset=dialogues["train"],
    eval_dataset=dialogues["test"],
)
trainer.train()
print("Validation loss:", trainer.evaluate()["eval_loss"])
trainer.save_model()
