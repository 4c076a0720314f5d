"""Builds the word lists of `hf_mtslu.reports.masking`.

    pip install wordfreq faker
    python -m benchmarks.build_masking_vocabulary /usr/share/dict/american-english CORPORA/topical/train.jsonl ...

The dictionary and the corpora only decide which person names are also ordinary words. No text is copied from them.
"""

import argparse
import importlib
import json
import pkgutil
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import faker.providers.person
import wordfreq
from babel import Locale
from babel.dates import get_day_names, get_month_names

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "hf_mtslu" / "reports" / "vocabulary"
WORD_COUNTS = {"en": 30_000, **dict.fromkeys(["de", "es", "fr", "it", "nl", "pt"], 15_000)}
# Up to this rank, an English word is included if the dictionary has it in lowercase only.
DICTIONARY_WORD_COUNT = 80_000
# A name is also an ordinary word if it is among this many most frequent words of a language other than English.
FOREIGN_COMMON_WORD_COUNT = 400
MIN_LOWERCASE_COUNT = 2
MIN_LOWERCASE_RATIO = 0.05
LATIN_WORD = re.compile(r"[a-zß-öø-ɏ]{2,}")


def load_person_names() -> set[str]:
    """Returns first names of all locales and English surnames. Other surnames are too often common nouns."""
    names: set[str] = set()
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        kinds = "first|last" if module.name.startswith("en") else "first"
        for attribute, values in vars(provider).items():
            if re.match(f"({kinds})_(romanized_)?names", attribute) and isinstance(values, Iterable):
                names.update(value.lower() for value in values)
    return set(filter(LATIN_WORD.fullmatch, names))


def find_lowercase_words(corpus_paths: list[Path]) -> set[str]:
    """Returns the words that are often lowercase inside a sentence, in messages that use letter case."""
    counts: Counter[str] = Counter()
    for path in corpus_paths:
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                for message in json.loads(line)["messages"]:
                    if not message["content"].islower():
                        counts.update(re.findall(r"(?<=[\w,] )[^\W\d_]+", message["content"]))
    return {
        word
        for word, count in counts.items()
        if count >= max(MIN_LOWERCASE_COUNT, MIN_LOWERCASE_RATIO * counts[word.title()])
    }


def write_word_list(name: str, credit: str, words: set[str]) -> None:
    lines = [f"# {credit}", *textwrap.wrap(" ".join(sorted(words)), 120)]
    (OUTPUT_DIRECTORY / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dictionary", type=Path, help="an English word list in which proper nouns are capitalized")
    parser.add_argument("corpora", type=Path, nargs="+", help="English conversations as JSON Lines")
    arguments = parser.parse_args()
    dictionary = set(arguments.dictionary.read_text(encoding="utf-8").split())
    ranked_words = {language: wordfreq.top_n_list(language, count) for language, count in WORD_COUNTS.items()}
    frequent_words = {word for words in ranked_words.values() for word in words if LATIN_WORD.fullmatch(word)}
    common_nouns = {word for word in dictionary if word.title() not in dictionary and LATIN_WORD.fullmatch(word)}
    frequent_words |= common_nouns.intersection(wordfreq.top_n_list("en", DICTIONARY_WORD_COUNT))
    ordinary_words = find_lowercase_words(arguments.corpora) & dictionary
    ordinary_words |= common_nouns
    for language in WORD_COUNTS.keys() - {"en"}:
        ordinary_words.update(ranked_words[language][:FOREIGN_COMMON_WORD_COUNT])
    names = load_person_names()
    for language in WORD_COUNTS:
        calendar_names = [*get_month_names(locale=language).values(), *get_day_names(locale=language).values()]
        names -= {name.lower() for name in calendar_names}
    names -= {name.lower() for name in (*Locale("en").territories.values(), *Locale("en").languages.values())}
    words = frequent_words - (names - ordinary_words)
    write_word_list("words.txt", "From wordfreq (Robyn Speer), CC BY-SA 4.0.", words)
    # A name outside `frequent_words` is masked as an unknown word.
    write_word_list("names.txt", "From Faker (Daniele Faraglia and contributors), MIT License.", names & frequent_words)


if __name__ == "__main__":
    main()
