"""Names clusters of texts by their action and their object, such as `cancel_order`."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import count, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
import regex

from ...remote_code.label_config import SCOPE
from ...reports.lang_en import STOP_WORDS
from . import lang_en
from .lang_en import FILLER_WORDS

_KEYWORD_COUNT = 6
_STOP_WORD_CANDIDATE_COUNT, _STOP_WORD_SIMILARITY, _STOP_WORD_CLUSTER_SHARE = 150, 0.8, 0.2
_SHARE_SMOOTHING = 0.01
_MIN_RELATIVE_SCORE = 0.15  # of a word in a name, relative to the best keyword
_MIN_ACTION_SHARE, _GENERIC_VERB_WEIGHT, _MIN_SENTENCE_TYPE_SHARE = 0.15, 0.6, 0.2
_MIN_COOCCURRENCE_SHARE = 0.3
_STEM_LENGTH, _MAX_WORD_LENGTH = 5, 30
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Line_Break=Complex_Context}]"
# Placeholders and codes are matched whole, so that no part of them counts as a word.
_find_words = regex.compile(rf"\[\w+\]|((?:(?={_UNSPACED})\X)++)|((?:(?!{_UNSPACED})\w)++)(?:['’](?:t|s)\b)?").finditer
_split_graphemes = regex.compile(r"\X").findall
_split_english_tokens = regex.compile(r"[\w']+|[^\w\s]").findall

# For each word, its relative position (0 to 1) in each text that has it, by the text's index.
type _WordPositions = dict[str, dict[int, float]]


class ClusterName(NamedTuple):
    name: str
    keywords: list[str]


def find_stop_words(clusters: Sequence[Sequence[str]], encode: Callable[[list[str]], np.ndarray]) -> set[str]:
    """Returns the stop words of any language: words of many `clusters` that are synonyms of an English stop word."""
    cluster_counts = Counter(word for texts in clusters for word in _index_words(texts))
    min_count = max(2, _STOP_WORD_CLUSTER_SHARE * len(clusters))
    words = [word for word, size in cluster_counts.most_common(_STOP_WORD_CANDIDATE_COUNT) if size >= min_count]
    similarities = (encode(words) @ encode(sorted(STOP_WORDS | FILLER_WORDS)).T).max(axis=1)
    return {word for word, similarity in zip(words, similarities, strict=True) if similarity > _STOP_WORD_SIMILARITY}


def name_clusters(
    clusters: Sequence[Sequence[str]],
    stop_words: Set[str] = frozenset(),
    reserved_names: Iterable[str] = (),
    with_action: bool = True,
) -> list[ClusterName]:
    """Returns a unique name for each cluster of texts. Without an English action, a name has only keywords."""
    indices = [_index_words(texts, stop_words) for texts in clusters]
    overall_counts = Counter(word for index in indices for word, positions in index.items() for _ in positions)
    text_count, used_names, results = sum(map(len, clusters)), {SCOPE, *reserved_names}, []
    for texts, index in zip(clusters, indices, strict=True):
        scores = _score_words(index, len(texts), overall_counts, text_count)
        keywords = _remove_inflections(sorted(scores, key=lambda word: -scores[word]))
        action = _find_action(texts) if with_action else []
        nouns = [word for word in keywords if not (action and _is_same_stem(word, action[0]))]
        nouns = [word for word in nouns if word not in lang_en.GENERIC_VERBS]
        objects = _select_objects(nouns, scores, index, len(texts), limit=3 if with_action and not action else 2)
        # A name that is in use is extended by a keyword, or else by a number.
        variants = [objects, *([*objects, word] for word in nouns if word not in objects)]
        names = ["_".join([*action, *_order_words(words, index, texts)]) or "other" for words in variants]
        name = next((name for name in names if name not in used_names), None) or make_unique(names[0], used_names)
        used_names.add(name)
        results.append(ClusterName(name, keywords))
    return results


def make_unique(name: str, used_names: Set[str]) -> str:
    if name not in used_names:
        return name
    return next(numbered for number in count(2) if (numbered := f"{name}_{number}") not in used_names)


def _score_words(index: _WordPositions, size: int, overall_counts: Counter[str], total: int) -> dict[str, float]:
    """Returns each word's positive contribution to the KL divergence of the cluster from the other texts."""
    scores = {}
    for word, positions in index.items():
        share, other_share = len(positions) / size, (overall_counts[word] - len(positions)) / (total - size + 1)
        if len(positions) >= min(2, size) and share > other_share:
            scores[word] = share * math.log((share + _SHARE_SMOOTHING) / (other_share + _SHARE_SMOOTHING))
    return scores


def _select_objects(
    words: list[str], scores: dict[str, float], index: _WordPositions, size: int, limit: int
) -> list[str]:
    """Returns the best word, and others that often occur with it. A synonym of it does not."""
    if not words:
        return []
    return [
        word
        for word in words
        if word == words[0]
        or (
            scores[word] >= _MIN_RELATIVE_SCORE * scores[words[0]]
            and len(index[word].keys() & index[words[0]].keys()) > _MIN_COOCCURRENCE_SHARE * size
        )
    ][:limit]


def _order_words(words: list[str], index: _WordPositions, texts: Sequence[str]) -> Iterator[str]:
    """Yields `words` in their usual order, each after any negation that it usually has, as in "out of stock"."""
    for word in sorted(words, key=lambda word: fmean(index[word].values())):
        for negation in lang_en.NEGATING_PREPOSITIONS:
            if 2 * sum(f"{negation} {word}" in texts[row].lower() for row in index[word]) > len(index[word]):
                yield from negation.split()
        yield word


def _find_action(texts: Sequence[str]) -> list[str]:
    """Returns the most frequent verb with its particle, or else the action that the sentence type implies."""
    lowercase_texts = [text.lower().replace("’", "'") for text in texts]
    phrases = Counter(phrase for text in lowercase_texts for phrase in _find_verb_phrases(text))
    scores: defaultdict[str, float] = defaultdict(float)
    for phrase, phrase_count in phrases.items():
        scores[phrase[0]] += phrase_count * (_GENERIC_VERB_WEIGHT if phrase[0] in lang_en.GENERIC_VERBS else 1)
    verb = max(scores, key=scores.__getitem__, default="")
    if scores[verb] >= _MIN_ACTION_SHARE * len(texts):
        return list(next(phrase for phrase, _ in phrases.most_common() if phrase[0] == verb))
    actions = Counter(filter(None, map(_classify_sentence, lowercase_texts)))
    if actions.total() < _MIN_SENTENCE_TYPE_SHARE * len(texts):
        return []
    return [action for action, _ in actions.most_common(1)]


def _classify_sentence(text: str) -> str | None:
    return next(
        (action for action, pattern in lang_en.SENTENCE_TYPE_ACTIONS.items() if regex.search(pattern, text)), None
    )


def _find_verb_phrases(text: str) -> list[tuple[str, ...]]:
    """Returns the distinct verbs of `text` that do not follow a determiner, as the noun in "my order" does."""
    tokens = ["", "", *_split_english_tokens(text), ""]
    phrases: dict[tuple[str, ...], None] = {}
    for index in range(2, len(tokens) - 1):
        before_previous, previous, token, following = tokens[index - 2 : index + 2]
        stem = token.removesuffix("ing")
        verb = next((form for form in (token, stem, stem + "e", stem[:-1]) if form in lang_en.ACTION_VERBS), None)
        if verb is None or (token == stem != verb) or token in FILLER_WORDS - lang_en.GENERIC_VERBS:
            continue
        # After "my", one more word may be a modifier: "my last order".
        is_noun = previous in lang_en.DETERMINERS or (
            before_previous in lang_en.DETERMINERS and previous.isalpha() and previous not in STOP_WORDS
        )
        if not is_noun and (token == verb or previous in lang_en.GERUND_PREPOSITIONS):
            phrases[(verb, following) if f"{verb} {following}" in lang_en.PHRASAL_VERBS else (verb,)] = None
    return list(phrases)


def _index_words(texts: Sequence[str], stop_words: Set[str] = frozenset()) -> _WordPositions:
    index: _WordPositions = defaultdict(dict)
    for row, text in enumerate(texts):
        for match in _find_words(text.lower()):
            if match[1]:  # in a script without spaces, most words have two characters
                for offset, pair in enumerate(pairwise(_split_graphemes(match[1])), match.start()):
                    index["".join(pair)].setdefault(row, offset / len(text))
            elif match[2] and _is_content_word(match[2], match[0]):
                index[match[2]].setdefault(row, match.start() / len(text))
    return {word: positions for word, positions in index.items() if word not in stop_words}


def _is_content_word(word: str, token: str) -> bool:
    is_word = 1 < len(word) <= _MAX_WORD_LENGTH and not any(map(str.isdigit, word))
    return is_word and not token.endswith(("'t", "’t")) and word not in STOP_WORDS and word not in FILLER_WORDS


def _is_same_stem(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    is_inflection = longer.startswith(shorter.removesuffix("e")) and longer.endswith(("s", "ed", "ing"))
    return word[:_STEM_LENGTH] == other[:_STEM_LENGTH] or shorter == longer[:-1] or is_inflection


def _remove_inflections(words: list[str]) -> list[str]:
    """Returns the first keywords that are not another form of an earlier one."""
    keywords: list[str] = []
    for word in words:
        if len(keywords) < _KEYWORD_COUNT and not any(_is_same_stem(word, keyword) for keyword in keywords):
            keywords.append(word)
    return keywords
