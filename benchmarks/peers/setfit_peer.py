"""SetFit (Tunstall et al. 2022) on the same encoder as ours. It needs `pip install setfit`, and flags nothing."""

import tempfile

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
from sklearn.preprocessing import LabelEncoder

# Its default is every pair of examples, which takes hours on a CPU. These steps take a few times as long as ours.
MAX_STEPS, LEARNING_RATE = 300, 5e-5


class SetFit:
    def __init__(self, messages: list[dict], encoder: str, seed: int) -> None:
        self.labels = LabelEncoder()
        labels = self.labels.fit_transform([message["intent"] for message in messages]).tolist()
        data = Dataset.from_dict({"text": [message["content"] for message in messages], "label": labels})
        # Unit vectors need a weaker penalty than scikit-learn's default.
        self.model = SetFitModel.from_pretrained(encoder, head_params={"C": 30, "max_iter": 300})
        with tempfile.TemporaryDirectory() as directory:
            output_options = {"save_strategy": "no", "report_to": "none", "show_progress_bar": False}
            arguments = TrainingArguments(
                directory,
                max_steps=MAX_STEPS,
                num_iterations=20,
                body_learning_rate=LEARNING_RATE,
                seed=seed,
                **output_options,
            )
            Trainer(self.model, arguments, data).train()

    def __call__(self, texts: list[str]) -> list[dict]:
        return [{"intent": name} for name in self.labels.inverse_transform(self.model.predict(texts)).tolist()]
