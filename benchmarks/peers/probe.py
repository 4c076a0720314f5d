"""The probe: kernel ridge regression on frozen sentence vectors and the TF-IDF of character n-grams.

Each intent's name is one more example. The out-of-scope threshold is the 5th percentile of the leave-one-out scores.
"""

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

from hf_mtslu.checkpoint.encoders import load_encoder, load_tokenizer
from hf_mtslu.embeddings.kernel_ridge import invert_kernel, solve_kernel_ridge

RIDGE, NGRAM_WEIGHT, MULTI_LABEL_THRESHOLD = 0.1, 0.15, 0.3  # the last was chosen on NLU++'s tuning data
OOS_FALSE_POSITIVE_RATE = 0.05


class KernelRidgeProbe:
    def __init__(self, messages: list[dict], encoder: str, seed: int) -> None:
        self.tokenizer, self.encoder = load_tokenizer(encoder)[1], load_encoder(encoder)
        self.is_multi_label = isinstance(messages[0]["intent"], list)
        self.labels = MultiLabelBinarizer()
        targets = self.labels.fit_transform(
            [message["intent"] if self.is_multi_label else [message["intent"]] for message in messages]
        )
        targets = np.vstack([targets, np.eye(targets.shape[1])])
        texts = [message["content"] for message in messages] + [name.replace("_", " ") for name in self.labels.classes_]
        self.vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        self.vectors, self.ngrams = self.embed_texts(texts), self.vectorizer.fit_transform(texts)
        cosines = self.vectors @ self.vectors.T
        inverse = invert_kernel(self.compute_kernel(cosines, texts), RIDGE)
        self.weights, leave_one_out = solve_kernel_ridge(inverse, targets)
        np.fill_diagonal(cosines, 0)
        similarities = leave_one_out.max(1) + cosines.max(1)
        self.oos_threshold = np.quantile(similarities[: len(messages)], OOS_FALSE_POSITIVE_RATE)

    @torch.no_grad()
    def embed_texts(self, texts: list[str]) -> np.ndarray:
        order, sums = np.argsort(list(map(len, texts))), []
        for indices in np.array_split(order, len(texts) // 64 + 1):
            batch = self.tokenizer(
                [texts[index] for index in indices], padding=True, truncation=True, return_tensors="pt"
            )
            sums.append((self.encoder(**batch).last_hidden_state * batch.attention_mask[:, :, None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(sums)).numpy()[order.argsort()]

    def compute_kernel(self, cosines: np.ndarray, texts: list[str]) -> np.ndarray:
        return np.exp(2 * cosines - 2) + NGRAM_WEIGHT * (self.vectorizer.transform(texts) @ self.ngrams.T).toarray()

    def __call__(self, texts: list[str]) -> list[dict]:
        cosines, names = self.embed_texts(texts) @ self.vectors.T, self.labels.classes_
        scores = self.compute_kernel(cosines, texts) @ self.weights
        if self.is_multi_label:
            return [{"intent": names[row > MULTI_LABEL_THRESHOLD].tolist()} for row in scores]
        flags = (scores.max(1) + cosines.max(1) < self.oos_threshold).tolist()
        return [{"intent": names[row.argmax()], "out_of_scope": flag} for row, flag in zip(scores, flags, strict=True)]
