"""The options of `hf_mtslu.train` and of `mtslu train`. Importing this module does not import torch."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from difflib import get_close_matches
from typing import Any, TypedDict

from ..remote_code.errors import InputError

# Each preset's module in `training/presets`, which has a `build_recipe` function.
PRESETS = {
    "fast": "fast",
    "few-shot": "few_shot",
    "accurate": "accurate",
    **dict.fromkeys(["tagger", "encoder-tagger", "history-tagger", "memnet"], "chen"),
    **dict.fromkeys(["dan", "cdan", "adan", "cadan", "bilstm", "bilstm-avg", "bilstm-seq"], "khatri"),
}
TRACKER_PRESET = "tracker"  # the pretrained state tracker, which has no recipe
BASELINES = ("chen", "khatri")  # the modules that reproduce a paper's models


def _option(
    default: Any, help: str, *, families: tuple[str, ...] = (), minimum: float | None = None, **parsing: Any
) -> Any:
    """Defines a field. `families` names the preset modules that accept it (default: all); argparse gets `parsing`."""
    return field(
        default=default, metadata={"families": families, "minimum": minimum, "parsing": {"help": help, **parsing}}
    )


@dataclass(frozen=True, kw_only=True)
class Options:
    preset: str | None = _option(
        None, "the model (default: one that suits the data, or that of --init)", choices=[TRACKER_PRESET, *PRESETS]
    )
    epochs: int | None = _option(
        None, "the maximum number of epochs (default: from the size of the data)", minimum=1, type=int, metavar="N"
    )
    seed: int = _option(0, "the same seed gives the same model", minimum=0, type=int, metavar="N")
    encoder: str | None = _option(
        None,
        "a BERT-like model, by Hub id or directory: `few-shot` and `accurate` are built on it, and `fast` takes its "
        "word vectors (default: one that covers the data); `none` trains `fast` from scratch, with no download",
        families=("fast", "few_shot", "accurate"),
        metavar="ID",
    )
    init: str | None = _option(
        None, "fine-tune this checkpoint, repository or starter; `none` goes without the pretrained base", metavar="M"
    )
    teacher: str | None = _option(
        None, "a model that fills in the labels that DATA lacks, in unlabelled conversations too", metavar="M"
    )
    resume: bool = _option(
        False, "fail instead of restarting if the interrupted run had other data or options", action="store_true"
    )
    batch_size: int | None = _option(None, "messages in each process's batch", minimum=1, type=int, metavar="N")
    learning_rate: float | None = _option(None, "the peak learning rate", minimum=1e-12, type=float, metavar="RATE")
    gradient_accumulation: int = _option(1, "batches per optimizer step", minimum=1, type=int, metavar="N")
    mixed_precision: str | None = _option(
        None, "default: Accelerate's setting, else bf16 on a CPU that has it", choices=["no", "fp16", "bf16"]
    )
    report_to: str | None = _option(None, "trackers, such as tensorboard or wandb, joined by commas", metavar="NAMES")
    push_to_hub: str | None = _option(None, "upload the checkpoint to this repository", metavar="REPO")
    public: bool = _option(False, "make a new repository public; it is private otherwise", action="store_true")
    slot_types: dict[str, str] | None = _option(
        None, "give a slot a type, such as date, money or name; repeat for more", action="append", metavar="SLOT=TYPE"
    )
    first_turns_only: bool = _option(
        False, "train on opening turns (Chen's row a)", families=("chen",), action="store_true"
    )
    target: str | None = _option(
        None, "what to classify (default: topic)", families=("khatri",), choices=["topic", "act"]
    )
    act_feature: bool = _option(False, "feed in a CDAN's predicted act", families=("khatri",), action="store_true")
    downsample: str | None = _option(
        None,
        "the catch-all class to downsample (default: Other, if there is one)",
        families=("khatri",),
        metavar="LABEL",
    )
    vectors: str | None = _option(
        None, "word vectors in GloVe's text format", families=("chen", "khatri"), metavar="FILE"
    )

    @property
    def parent(self) -> str | None:
        """The name of the model to fine-tune."""
        return None if self.init == "none" else self.init

    @property
    def uses_base(self) -> bool:
        return self.init is None

    def __post_init__(self) -> None:
        for option in fields(self):
            if (value := getattr(self, option.name)) is not None:
                _validate_value(option, value)
                _validate_preset_support(option, value, self.preset)
        if self.parent and (self.encoder or self.vectors):
            raise InputError("init supplies the encoder and the word vectors; omit encoder and vectors")


def _validate_value(option: Field[Any], value: Any) -> None:
    parsing, minimum = option.metadata["parsing"], option.metadata["minimum"]
    if value not in parsing.get("choices", [value]):
        raise InputError(f"{option.name} cannot be {value!r}; use one of {', '.join(parsing['choices'])}")
    if minimum is not None and not (isinstance(value, int | parsing["type"]) and minimum <= value < 2**32):
        expected = f"an integer of at least {minimum}" if parsing["type"] is int else "a positive number"
        raise InputError(f"{option.name} must be {expected}, not {value!r}")


def _validate_preset_support(option: Field[Any], value: Any, preset: str | None) -> None:
    families = option.metadata["families"]
    if preset and families and value != option.default and PRESETS.get(preset) not in families:
        supported = [name for name, family in PRESETS.items() if family in families]
        raise InputError(f"the preset {preset} takes no {option.name}; {', '.join(supported)} do")


class OptionKeywords(TypedDict, total=False):
    """The fields of `Options` as keyword arguments, for editors and type checkers. A test keeps the two equal."""

    preset: str | None
    epochs: int | None
    seed: int
    encoder: str | None
    init: str | None
    teacher: str | None
    resume: bool
    batch_size: int | None
    learning_rate: float | None
    gradient_accumulation: int
    mixed_precision: str | None
    report_to: str | None
    push_to_hub: str | None
    public: bool
    slot_types: dict[str, str] | None
    first_turns_only: bool
    target: str | None
    act_feature: bool
    downsample: str | None
    vectors: str | None


def build_options(values: Mapping[str, Any]) -> Options:
    names = [option.name for option in fields(Options)]
    for name in values.keys() - names:
        matches = get_close_matches(name, names, n=1)
        hint = f"did you mean {matches[0]!r}?" if matches else f"the options are {', '.join(names)}"
        raise InputError(f"train has no option {name!r}; {hint}")
    return Options(**values)
