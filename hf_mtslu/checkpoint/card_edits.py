"""Merges a user's edits of a model card into the card of the next model.

A card is a list of parts: the keys of its metadata, then its sections. A comment in it holds a checksum of each part
as it was generated, which is all that a three-way merge needs of the common ancestor.
"""

import re
import zlib

_CHECKSUM_COMMENT = re.compile(
    r"^<!-- Keep this line, and retraining keeps your edits\. ([0-9a-f: ]*) -->\n*", re.MULTILINE
)
_METADATA = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)
_KEY = re.compile(r"^(?P<name>[\w-]+:)", re.MULTILINE)
_HEADING = re.compile(r"^```(?s:.*?)^```|^(?P<name>#+ .*)", re.MULTILINE)

type _Parts = dict[str, str]


def add_checksums(card: str) -> str:
    parts = _parse_card(card)
    return _format_card(*parts, generated=parts[0] | parts[1])


def merge_edits(new: str, old: str) -> tuple[str, bool]:
    """Returns `new` with the user's additions, changes and deletions in `old`, and whether all of them were kept.

    In a conflict the new part wins, since the edited one describes the previous model.
    """
    comment = _CHECKSUM_COMMENT.search(old)
    ancestor = dict(pair.partition(":")[::2] for pair in comment[1].split()) if comment else {}
    new_parts, merged, is_complete = _parse_card(new), [], True
    for generated, edited in zip(new_parts, _parse_card(old), strict=True):
        parts: _Parts = {}
        for name in _merge_order(list(edited), list(generated)):
            ancestor_checksum, edited_text, generated_text = (
                ancestor.get(_compute_checksum(name)),
                edited.get(name),
                generated.get(name),
            )
            if edited_text is None:
                chosen = None if ancestor_checksum else generated_text
            elif _compute_checksum(generated_text) == ancestor_checksum:
                chosen = edited_text
            else:
                chosen, is_complete = (
                    generated_text,
                    is_complete
                    and (_compute_checksum(edited_text) == ancestor_checksum or edited_text == generated_text),
                )
            if chosen is not None:
                parts[name] = chosen
        merged.append(parts)
    return _format_card(merged[0], merged[1], generated=new_parts[0] | new_parts[1]), is_complete


def _merge_order(edited: list[str], generated: list[str]) -> list[str]:
    """Returns the edited order, with each new part inserted after its predecessor in the generated card."""
    index = len(edited)
    for name in generated:
        if name not in edited:
            edited.insert(index, name)
        index = edited.index(name) + 1
    return edited


def _compute_checksum(text: str | None) -> str | None:
    return None if text is None else f"{zlib.crc32(text.encode(errors='surrogateescape')):08x}"


def _parse_card(card: str) -> tuple[_Parts, _Parts]:
    card = _CHECKSUM_COMMENT.sub("", card)
    metadata = _METADATA.match(card)
    return _split_parts(metadata[1] if metadata else "", _KEY), _split_parts(
        card[metadata.end() if metadata else 0 :], _HEADING
    )


def _split_parts(text: str, start_pattern: re.Pattern[str]) -> _Parts:
    starts = [
        (0, ""),
        *((match.start(), match["name"].strip()) for match in start_pattern.finditer(text) if match["name"]),
    ]
    parts: _Parts = {}
    for (start, name), (end, _) in zip(starts, [*starts[1:], (len(text), "")], strict=True):
        while name in parts:
            name += " again"
        if part := text[start:end].strip():
            parts[name] = part
    return parts


def _format_card(metadata: _Parts, sections: _Parts, generated: _Parts) -> str:
    checksums = " ".join(f"{_compute_checksum(name)}:{_compute_checksum(part)}" for name, part in generated.items())
    comment = f"<!-- Keep this line, and retraining keeps your edits. {checksums} -->"
    return "\n\n".join(["\n".join(["---", *metadata.values(), "---"]), comment, *sections.values()]) + "\n"
