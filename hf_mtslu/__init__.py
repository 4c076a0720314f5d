"""Multi-turn spoken language understanding. Exports load on first use, so importing this costs nothing."""

from importlib import import_module

TYPE_CHECKING = False  # importing typing would slow `mtslu --help`
if TYPE_CHECKING:
    from .analysis.analyze import analyze as analyze
    from .analysis.discovery.discover import discover as discover
    from .analysis.topical import topical_metrics as topical_metrics
    from .data.hf_datasets import load_dialogues as load_dialogues
    from .evaluation.evaluate import evaluate as evaluate
    from .labeling.label import label as label
    from .remote_code.errors import InputError as InputError
    from .runtime.loading import from_schema as from_schema
    from .runtime.loading import load as load
    from .runtime.parse_value import parse_value as parse_value
    from .training.collator import Collator as Collator
    from .training.run import new_model as new_model
    from .training.run import train as train

__version__ = "0.3.0.dev0"

_EXPORTS = {
    "Collator": "training.collator",
    "InputError": "remote_code.errors",
    "analyze": "analysis.analyze",
    "discover": "analysis.discovery.discover",
    "evaluate": "evaluation.evaluate",
    "from_schema": "runtime.loading",
    "label": "labeling.label",
    "load": "runtime.loading",
    "load_dialogues": "data.hf_datasets",
    "new_model": "training.run",
    "parse_value": "runtime.parse_value",
    "topical_metrics": "analysis.topical",
    "train": "training.run",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .extras import explain_import_errors

    with explain_import_errors():
        return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
