"""Distils a sentence transformer into one vector per piece, such that a sentence's vector is the sum of its pieces'."""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from hf_mtslu.remote_code.text_encoding import tokenize_word
from hf_mtslu.remote_code.text_words import split_words

DIMENSION = 224
_EPOCHS, _BATCH_SIZE = 4, 512
_PROJECTION_LR, _SCALE_LR, _RESIDUAL_LR = 5e-4, 2e-2, 2e-3
_L2_PENALTY = 0.02
_MAX_PIECE_COUNT = 40


def tokenize_texts(texts: list[str], tokenizer: Tokenizer) -> list[list[int]]:
    return [
        [piece for word in split_words(text) for piece in tokenize_word(tokenizer, word)][:_MAX_PIECE_COUNT]
        for text in texts
    ]


@torch.no_grad()
def encode_with_teacher(sentences: list[list[int]], encoder: nn.Module, special_ids: tuple[int, int]) -> Tensor:
    vectors = torch.zeros(len(sentences), encoder.config.hidden_size)
    lengths = torch.tensor(list(map(len, sentences)))
    for length in lengths.unique():
        for indices in (lengths == length).nonzero()[:, 0].split(256):
            ids = torch.tensor([[special_ids[0], *sentences[index], special_ids[1]] for index in indices])
            with torch.autocast("cpu", torch.bfloat16):
                vectors[indices] = encoder(input_ids=ids).last_hidden_state.float().mean(1)
    return vectors


def distil_table(
    piece_vectors: Tensor, input_embeddings: Tensor, sentences: list[list[int]], targets: Tensor
) -> Tensor:
    """Returns static embeddings whose sum over each of `sentences` approximates its row of `targets`.

    `piece_vectors` holds the teacher's output for each piece alone. A projection of it and of `input_embeddings`, and a
    scale from their norms, generalize to the pieces that no sentence has.
    """
    torch.manual_seed(0)
    statistics = torch.stack(
        [piece_vectors.norm(dim=1), input_embeddings.norm(dim=1), (torch.arange(len(piece_vectors)) + 1).log()], dim=1
    )
    statistics = (statistics - statistics.mean(0)) / statistics.std(0)
    centred = piece_vectors - piece_vectors.mean(0)
    features = torch.cat(
        [nn.functional.normalize(centred), nn.functional.normalize(input_embeddings - input_embeddings.mean(0))], dim=1
    )
    pca_inputs = torch.cat([nn.functional.normalize(targets), features[:, : piece_vectors.shape[1]]])
    axes = torch.linalg.eigh(pca_inputs.T @ pca_inputs).eigenvectors.flip(1)[:, :DIMENSION]
    targets = nn.functional.normalize(targets @ axes)
    projection = nn.Parameter(nn.functional.pad(axes, (0, 0, 0, input_embeddings.shape[1])))
    scale_weights, scales = nn.Parameter(torch.zeros(3, 1)), nn.Parameter(torch.zeros(len(piece_vectors), 1))
    residuals = nn.Parameter(torch.zeros(len(piece_vectors), DIMENSION))

    def compute_rows(ids: Tensor) -> Tensor:
        return (features[ids] @ projection + residuals[ids]) * (statistics[ids] @ scale_weights + scales[ids]).exp()

    groups = [([projection], _PROJECTION_LR), ([scale_weights, scales], _SCALE_LR), ([residuals], _RESIDUAL_LR)]
    optimizer = torch.optim.Adam(
        [{"params": parameters, "lr": learning_rate} for parameters, learning_rate in groups], fused=True
    )
    batches = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(sentences)).split(_BATCH_SIZE)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for batch in batches:
        ids, indices = torch.tensor([piece for index in batch for piece in sentences[index]]).unique(
            return_inverse=True
        )
        lengths = torch.tensor([len(sentences[index]) for index in batch])
        sums = nn.functional.embedding_bag(indices, compute_rows(ids), lengths.cumsum(0) - lengths, mode="sum")
        loss = (1 - nn.functional.cosine_similarity(sums, targets[batch])).sum()
        (loss + _L2_PENALTY * (residuals[ids].square().sum() + scales[ids].square().sum())).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    table = compute_rows(torch.arange(len(piece_vectors))).detach()
    # The teacher all but ignores some words, such as "how" and "when", that tell one request from another.
    return table / table.norm(dim=1, keepdim=True).sqrt()


def quantize_int8(table: Tensor) -> dict[str, Tensor]:
    scales = table.abs().amax(1, keepdim=True).clamp(min=1e-6) / 127
    return {"directions": (table / scales).round().to(torch.int8), "scales": scales}
