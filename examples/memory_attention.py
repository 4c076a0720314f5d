"""Changes one layer of the memory network, trains it with `Trainer`, and plots its attention over earlier messages.

python examples/memory_attention.py examples/data/conversations.jsonl attention.png

It needs matplotlib.
"""

import argparse
from tempfile import TemporaryDirectory

import torch
from matplotlib.figure import Figure
from transformers import EvalPrediction, Trainer, TrainingArguments

import hf_mtslu
from hf_mtslu.remote_code.modeling_chen import ChenConfig, ChenModel

PADDING = -100


class BilinearMemoryNetwork(ChenModel):
    """Scores a memory `m` for the query `u` as `(W u) · m`, where the paper has `u · m`."""

    def __init__(self, config: ChenConfig) -> None:
        super().__init__(config)
        self.query_projection = torch.nn.Linear(config.memory_width, config.memory_width, bias=False)
        self.post_init()

    def score_memories(self, query: torch.Tensor, memories: torch.Tensor) -> torch.Tensor:
        return super().score_memories(self.query_projection(query), memories)


def compute_metrics(evaluation: EvalPrediction) -> dict[str, float]:
    """Each array is [conversations, messages or words, ...]."""
    intent_logits, _, slot_logits = evaluation.predictions
    intents, _, get_slot_tags, _ = evaluation.label_ids
    return {
        "intent_accuracy": (intent_logits.argmax(-1) == intents)[intents != PADDING].mean(),
        "tag_accuracy": (slot_logits.argmax(-1) == get_slot_tags)[get_slot_tags != PADDING].mean(),
    }


def plot_attention(model: ChenModel, messages: list[dict], path: str) -> None:
    batch = hf_mtslu.Collator(model)([messages]).items()
    inputs = {name: tensor.to(model.device) for name, tensor in batch}
    with torch.no_grad():
        [attention] = model.eval()(**inputs, output_attentions=True).attentions
    indices = inputs["lengths"][0].nonzero()[:, 0].tolist()  # the model skips system, tool and empty messages
    # A row of `attention` covers the last `memory_size` messages, the newest last. Align it with the conversation.
    weights = torch.zeros(len(indices), len(indices))
    for row, index in enumerate(indices):
        count = min(row, model.config.memory_size)
        weights[row, row - count : row] = attention[0, index, model.config.memory_size - count :]
    labels = [str(messages[index]["content"])[:40] for index in indices]
    figure = Figure(figsize=(10, 8), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(weights.numpy(), vmin=0, vmax=1, cmap="Blues"), label="attention")
    axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel="earlier message", ylabel="current message")
    figure.savefig(path)


parser = argparse.ArgumentParser()
parser.add_argument("data", help="conversations with intents and slots")
parser.add_argument("image")
parser.add_argument("--epochs", type=int, default=20)
arguments = parser.parse_args()

dialogues = hf_mtslu.load_dialogues(arguments.data)["train"].train_test_split(test_size=0.2, seed=0)
baseline = hf_mtslu.new_model(dialogues["train"], preset="memnet")  # its labels and vocabulary follow the data
model = BilinearMemoryNetwork(baseline.config)
model.tokenizer, model.table = baseline.tokenizer, baseline.table
with TemporaryDirectory() as output_directory:
    trainer = Trainer(
        model,
        TrainingArguments(output_directory, num_train_epochs=arguments.epochs, learning_rate=4e-3, save_strategy="no"),
        data_collator=hf_mtslu.Collator(model),
        train_dataset=dialogues["train"],
        eval_dataset=dialogues["test"],
        compute_metrics=compute_metrics,
    )
    trainer.train()
    metrics = trainer.evaluate()
print(f"Intent accuracy: {metrics['eval_intent_accuracy']:.3f}")
print(f"Tag accuracy: {metrics['eval_tag_accuracy']:.3f}")
plot_attention(model, max(dialogues["test"]["messages"], key=len), arguments.image)
