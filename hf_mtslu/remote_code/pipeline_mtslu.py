"""The `transformers` pipeline."""

from typing import Any, cast

from transformers import AutoModel, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from .conversation import LiveConversation

TASK = "multi-turn-slu"
_OPTIONS = ("explain", "top_k", "topic_keywords")


class MtsluPipeline(Pipeline):
    """Delegates to the model's `Predictor`, since the default batching cannot pad or continue a conversation."""

    _load_tokenizer = _load_processor = _load_image_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, *args: Any, scope_threshold: float | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._predictor = cast(Any, self.model).create_predictor(scope_threshold)
        self.schema, self.declarations = self._predictor.schema, self._predictor.declarations

    def __call__(  # type: ignore[override]
        self, inputs: Any, *, batch_size: int | None = None, num_workers: int | None = None, **options: Any
    ) -> Any:
        """Ignores `batch_size` and `num_workers`: the lengths of the messages determine the batches."""
        return self.postprocess(self._forward(self.preprocess(inputs), **{**self._forward_params, **options}))

    @property
    def fingerprint(self) -> str:
        return self._predictor.fingerprint

    def conversation(self, state: bytes | None = None) -> LiveConversation:
        return self._predictor.conversation(state)

    def to_tools(self) -> list[dict[str, Any]]:
        return self._predictor.to_tools()

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        return self.model.push_to_hub(repo_id, **options)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, {name: kwargs[name] for name in _OPTIONS if name in kwargs}, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return input_

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self._predictor(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs


# For `pipeline(TASK, model=model)`. `register_pipeline` would warn for each loaded copy of this module.
PIPELINE_REGISTRY.supported_tasks.setdefault(TASK, {"impl": MtsluPipeline, "pt": (AutoModel,)})
