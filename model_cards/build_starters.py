"""Rebuilds the starter models inside the package, and their cards in this directory.

    python model_cards/build_starters.py assistant chat

The corpora are downloaded, unless --corpora names a directory that holds them as JSON Lines: state/sgd16-state/,
state/sgd16-state-extra.jsonl and topical/. MultiDoGO is always downloaded.
"""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, cycle, dropwhile, islice
from pathlib import Path
from random import Random

from assistant_data import CONVERSATION_COUNT, read_generated_conversations

import hf_mtslu
from hf_mtslu.data.corpora import get_corpora
from hf_mtslu.data.read_context import ReadContext, Record
from hf_mtslu.data.source import Source, open_data
from hf_mtslu.remote_code.messages import SPEAKERS, Conversation, Message
from hf_mtslu.runtime.checkpoint import CARD_FILE, CONFIG_FILE, RUNTIME_FILES, STARTERS

CARDS_DIRECTORY = Path(__file__).parent
PACKAGE_DIRECTORY = CARDS_DIRECTORY.parent / "hf_mtslu"
LOCAL_PATHS = {"sgd16": "state/sgd16-state", "sgd16-extra": "state/sgd16-state-extra.jsonl", "topical": "topical"}
# The corpus's tidy sentences calibrate it to about 0.02, which flags plain requests such as "what's left in checking".
SCOPE_THRESHOLDS = {"assistant": 0.1}
EPOCHS = {"assistant": 9, "chat": None}
# SGD turns these into entries of its own database, such as "barbecue" into "American". Only places keep their synonyms.
VERBATIM_SLOTS = {"cuisine", "genre", "title", "pickup_location", "event_location"} | {
    f"{kind}_name" for kind in ("doctor", "event", "hotel", "movie", "restaurant", "theater")
}
HELP_DESKS, CALLS_PER_DOMAIN = ("airline", "fastfood", "finance", "media"), 150
ABOUT = {
    "assistant": """It is for requests in 16 everyday domains, such as restaurants, buses, music and weather, in
English. It keeps the dialogue state and knows what each task still lacks, so `mtslu chat` can play the assistant.

It saw the train split of SGD-16 and the 1,450 conversations of `sgd16-extra`, which are simulated dialogues that crowd
workers reworded. The rest of its data is model-written: a schema, and short, naturally worded requests that are
composed from patterns and lists of values, all in `model_cards/assistant/`. It saw no real user's messages.

Its keywords are slot spans. Cities have synonyms, such as "NYC", and other names stay as typed. The weights are
shared under the corpus's licence, [CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/).""",
    "chat": """It is for open conversation in English, and knows eight broad topics. It saw `topical`, a cut of
Topical-Chat whose weak labels follow from the facts that each speaker drew on. It also saw 600 MultiDoGO conversations
as out of scope, so it flags most talk with a help desk. Open chat on another subject gets the nearest of the eight. Its
keywords come from the topic's attention. The weights are shared under the corpus's licence,
[CDLA-Sharing-1.0](https://cdla.dev/sharing-1-0/).""",
}
USE = """## Use

This is the `{name}` starter, which comes inside the package.

{about}

```python
import hf_mtslu

print(hf_mtslu.load("{name}")("{example}"))
```

To adapt it, run `mtslu train DATA --init {name} --output DIR`. To rebuild it, run
`python model_cards/build_starters.py {name}`.

"""
EXAMPLES = {"assistant": "Book a table in Oakland", "chat": "Did you see the game last night?"}


def open_corpus(name: str, directory: Path | None) -> Source:
    entry = get_corpora()[name]
    return replace(
        open_data(directory / LOCAL_PATHS[name] if directory else name),
        name=name,
        licence=entry.licence,
        credit=entry.credit,
    )


def read_with_verbatim_names(sources: list[Source], split: str, reading: ReadContext) -> Iterator[Record]:
    for conversation in chain(*(source.read(split) for source in sources)):
        for message in conversation["messages"]:
            for span in reversed(message.get("slots", ())):
                if span["slot"] in VERBATIM_SLOTS.intersection(message.get("values", ())):
                    message["values"][span["slot"]] = message["content"][span["start"] : span["end"]]
        yield split, conversation


def convert_to_out_of_scope(call: Conversation, random: Random) -> Conversation:
    """Drops the greetings, and varies the roles and the casing, so that neither identifies the corpus."""

    def is_greeting(message: Message) -> bool:
        return len(message["content"].split()) < 4

    texts = [message["content"] for message in dropwhile(is_greeting, call["messages"])]
    if random.random() < 0.6:
        texts = [text.capitalize() + random.choice("..?") for text in texts]
    turns = zip(cycle(random.sample(SPEAKERS, 2)), texts)
    return {"messages": [{"role": role, "content": text, "out_of_scope": True} for role, text in turns]}


def read_help_desk_calls(reading: ReadContext) -> Iterator[Record]:
    random = Random(0)
    for domain in HELP_DESKS:
        for call in islice(open_data(f"multidogo-{domain}").read("train"), CALLS_PER_DOMAIN):
            yield domain, convert_to_out_of_scope(call, random)


def get_training_sources(starter: str, directory: Path | None) -> list[Source]:
    if starter == "chat":
        return [
            open_corpus("topical", directory),
            replace(open_corpus("multidogo", None), readers={"train": read_help_desk_calls}),
        ]
    main, extra = open_corpus("sgd16", directory), open_corpus("sgd16-extra", directory)

    def read_train(reading: ReadContext) -> Iterator[Record]:
        """One source, so that no generated conversation is held out and the card's scores are the corpus's alone."""
        return chain(read_with_verbatim_names([main, extra], "train", reading), read_generated_conversations(reading))

    readers = {"train": read_train, "validation": partial(read_with_verbatim_names, [main], "validation")}
    return [
        replace(main, readers=readers, credit=f"{main.credit} Also {CONVERSATION_COUNT:,} model-written conversations.")
    ]


def install_starter(starter: str, checkpoint: Path) -> None:
    """Leaves out the checkpoint's copy of the code, which is the package's own."""
    directory = PACKAGE_DIRECTORY / "starters" / starter
    directory.mkdir(parents=True, exist_ok=True)
    for name in RUNTIME_FILES:
        shutil.copy(checkpoint / name, directory)
    if starter in SCOPE_THRESHOLDS:
        config = json.loads((directory / CONFIG_FILE).read_bytes()) | {"scope_threshold": SCOPE_THRESHOLDS[starter]}
        (directory / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
    card = (checkpoint / CARD_FILE).read_text(encoding="utf-8")
    use = USE.format(name=starter, about=ABOUT[starter], example=EXAMPLES[starter])
    card = card[: card.index("## Use")] + use + card[card.index("## Labels") : card.index("\n## Before you share")]
    for path in (directory / CARD_FILE, CARDS_DIRECTORY / f"{starter}.md"):
        path.write_text(card, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("starters", nargs="+", choices=STARTERS)
    parser.add_argument("--corpora", type=Path)
    arguments = parser.parse_args()
    for starter in arguments.starters:
        with tempfile.TemporaryDirectory() as temporary_directory:
            data = get_training_sources(starter, arguments.corpora)
            install_starter(
                starter, hf_mtslu.train(data, output=Path(temporary_directory) / starter, epochs=EPOCHS[starter])
            )


if __name__ == "__main__":
    main()
