"""Counts a group that includes the speaker, such as "my wife and I" or "me, my son and two friends"."""

import re
from typing import NamedTuple

from .entity_lexicon import Lexicon

# A token's symbol is that of its first category here. Any other word is `w`, or `p` if it is plural.
_SYMBOLS = {"SPEAKER": "S", "COMPANION": "&", "COMMA": "&", "A": "d", "POSSESSIVE": "d", "CARDINAL": "n", "DIGITS": "n"}
_MEMBER = r"(?:d?n[wp]{0,2}|dww?(?![p]))"
_find_parties = re.compile(rf"(?:{_MEMBER}&+)*S(?:&+{_MEMBER})*").finditer
_match_uncounted = re.compile(r"&+d?w?p").match


class Party(NamedTuple):
    """`size` is None if a member has no number, as in "me and my kids"."""

    span: tuple[int, int]
    size: int | None


def find_party(text: str, lexicon: Lexicon) -> Party | None:
    """Returns the largest group in `text`, or None if it has none."""
    tokens, items = lexicon.find_terminals(text)
    senses = {(item.start, item.category): item.meaning for item in items if item.end == item.start + 1}
    symbols, sizes = "", []
    for index, token in enumerate(tokens):
        category = next((name for name in _SYMBOLS if (index, name) in senses), None)
        symbols += _SYMBOLS[category] if category else _classify_word(token.text)
        sizes.append(int(senses[index, category]) if category in ("CARDINAL", "DIGITS") else 0)
    match = max(_find_parties(symbols), key=lambda item: len(item[0]), default=None)
    if match is None:
        return None
    span = tokens[match.start()].start, tokens[match.end() - 1].end
    if _match_uncounted(symbols, match.end()) or symbols[: match.start()].endswith("p&"):
        return Party(span, None)
    size = sum(sizes[match.start() : match.end()]) + len(re.findall("S|dw", match[0]))
    is_subject = size == 1 and symbols[match.end() :].strip(".")  # "I need 3" is no group of one
    return None if is_subject else Party(span, size)


def _classify_word(word: str) -> str:
    if not word.isalpha():
        return "."
    return "p" if re.search(r"(?:[^s]s|ren|men|ple)$", word) else "w"
