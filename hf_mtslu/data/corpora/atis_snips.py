"""ATIS and SNIPS, single turns, in the directories that JointBERT publishes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..read_context import ReadContext, Record
from ..readers.iob import read_seq
from .corpus import PublicCorpus


def read_corpus(paths: Sequence[Path], context: ReadContext) -> Iterator[Record]:
    return read_seq(paths[0], context)


def open_local_copy(paths: list[Path], head: str) -> None:
    """Returns None, because the IOB reader handles any directory with a `seq.in`."""


_DIRECTORIES = {"train": "train", "validation": "dev", "test": "test"}
_CHECKSUMS = {
    "data/atis/dev/label": "06957cfe6fdffac84f8280bc3a1f8ca85c85631b363817aa4543aac611f8addf",
    "data/atis/dev/seq.in": "c7435b96e7948393608c34819628e863c5338f11ca68e8f896d2cc041d8e17f8",
    "data/atis/dev/seq.out": "83ccff3e36f83a993f8e5b5b82adf3256076f234abda4d784051381d7ac76922",
    "data/atis/test/label": "ce4bfe6590d9498e1078f30b4137d3e8b3e94277b444b26360c0bf2e9e282761",
    "data/atis/test/seq.in": "4b2119fc59c37f9398c6605db435d4f467505009e6ee3e5af04fed09f39dc397",
    "data/atis/test/seq.out": "a4690d6bceadc06876d1ff99bc401744aa981cb321e598ae12a3859d7be53254",
    "data/atis/train/label": "d0a771547665eecbdf9f96ea015ef07d1f6ee9f063e861020dafabb3c2a04377",
    "data/atis/train/seq.in": "3a670980841b21ab39088b2595efc17d487cdc45769c075a3e5f9458bba28c7f",
    "data/atis/train/seq.out": "14c7131bd66562f797dbd7189bc7358f0cf354c6afb0785a9ab973c35b58f34c",
    "data/snips/dev/label": "9c1dd041216f647bcfca838aaf1a48eb5781e4404256d31ff07cd38a5436c52f",
    "data/snips/dev/seq.in": "64e0f6d8ad8aab3a3828164d7d53731a0993d3ca1aed437ceaca6d3d568d410e",
    "data/snips/dev/seq.out": "712e6d34feb8d52d208b820a5f8bae6e6ff990f08374507dfde22de389088319",
    "data/snips/test/label": "37a26da3ad079bb41c42c85a3a8f827eb47efec4c5917ce5d08f4b2736e4f830",
    "data/snips/test/seq.in": "c1e341173fcea2951a8ca371956a6f81c76de87b9583c62eb87edd6158fa3a7c",
    "data/snips/test/seq.out": "58c07c9097d5e1f78889765c2a535a160f6455b90b3142055c8051847afcca47",
    "data/snips/train/label": "bfd7df6cf9dd76c5da5d8b61bc85f90386197bdd3d7510c1d324c051537b962f",
    "data/snips/train/seq.in": "04ad1e3f2121d83c6478f9a4b17d2dbdc21d06d6127f73cb7af835ed733f9855",
    "data/snips/train/seq.out": "fd5f2121d8055827e5d6b3d3bac30f3d7e94e82a5d437751960cbdd9e1b4f6d3",
}
CORPORA = [
    PublicCorpus(
        name=name,
        credit=f"{credit}, as split in JointBERT.",
        licence=None,
        repository="monologg/JointBERT",
        commit="00324f60dda4a491b2913bc3065ae93966caea3f",
        files={
            split: [f"data/{name}/{directory}/{file}" for file in ("seq.in", "seq.out", "label")]
            for split, directory in _DIRECTORIES.items()
        },
        read=read_corpus,
        checksums=_CHECKSUMS,
    )
    for name, credit in [("atis", "ATIS (Hemphill et al. 1990)"), ("snips", "SNIPS (Coucke et al. 2018)")]
]
