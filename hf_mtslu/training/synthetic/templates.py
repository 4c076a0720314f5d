"""Compiles and expands the templates of the data files.

`a|b` and `(a|b)` are alternatives, `[a]` is optional, `<rule>` expands a random line of a named rule, `<1-9>` is a
random integer, `{name}` is an argument, and a backslash escapes the next character.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import yaml

type Arguments = Mapping[str, str | Callable[[], str]]
type Expander = Callable[[Random, Arguments], str]

DATA_DIRECTORY = Path(__file__).parent / "data"
FAKER_POOL_SIZE = 4000
_TOKEN = re.compile(r"\\.|<[\w-]+>|\{\w*\}|[()\[\]|]|[^\\<{()\[\]|]+|.")


def load_yaml(path: Path) -> dict[str, Any]:
    """Loads a data file, with every scalar as a string."""
    return yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CBaseLoader", yaml.BaseLoader))


@cache
def load_rules() -> dict[str, list[str]]:
    """Returns the templates of each rule, including the pools that Faker generates from a fixed seed."""
    from faker import Faker

    rules = {
        name: block.strip().splitlines()
        for path in sorted((DATA_DIRECTORY / "rules").glob("*.yaml"))
        for name, block in load_yaml(path).items()
    }
    for name, source in load_yaml(DATA_DIRECTORY / "settings.yaml")["faker_pools"].items():
        method, *locales = source.split()
        rules[name] = []
        for locale in locales:
            faker = Faker(locale, use_weighting=False)
            faker.seed_instance(0)
            values = (getattr(faker, method)() for _ in range(FAKER_POOL_SIZE // len(locales)))
            rules[name] += [re.sub(r"[()\[\]|]", "", value).replace("\n", ", ") for value in values]
    return rules


def _compile_token(token: str, tokens: Iterator[str]) -> Expander:
    if token in "([":
        group = _compile_alternatives(tokens)
        return group if token == "(" else lambda rng, arguments: group(rng, arguments) if rng.random() < 0.5 else ""
    name = token[1:-1]
    if bounds := re.fullmatch(r"<(\d+)-(\d+)>", token):
        low, high = int(bounds[1]), int(bounds[2])
        width = len(bounds[1]) if bounds[1].startswith("0") else 0
        return lambda rng, _: str(low + int(rng.random() * (high - low + 1))).zfill(width)
    if token[0] == "<" and name:
        lines = load_rules()[name]
        return lambda rng, arguments: compile_template(lines[int(rng.random() * len(lines))])(rng, arguments)
    if token[0] == "{" and token[-1] == "}":
        return lambda _, arguments: value if isinstance(value := arguments[name], str) else value()
    literal = token.removeprefix("\\")
    return lambda _, __: literal


def _concatenate_parts(parts: list[Expander]) -> Expander:
    return parts[0] if len(parts) == 1 else lambda rng, arguments: "".join([part(rng, arguments) for part in parts])


def _compile_alternatives(tokens: Iterator[str]) -> Expander:
    sequences: list[list[Expander]] = [[]]
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            sequences.append([])
        else:
            sequences[-1].append(_compile_token(token, tokens))
    options = [_concatenate_parts(parts) for parts in sequences]
    if len(options) == 1:
        return options[0]
    return lambda rng, arguments: options[int(rng.random() * len(options))](rng, arguments)


@cache
def compile_template(template: str) -> Expander:
    """Returns a function that expands `template`. Raises `KeyError` if it names an undefined rule."""
    return _compile_alternatives(iter(_TOKEN.findall(template)))


def expand_template(template: str, rng: Random, value: str = "", /, **arguments: str | Callable[[], str]) -> str:
    """Returns a random expansion with normalized spaces. `value` replaces `{}`; a callable argument is lazy."""
    arguments[""] = value
    return " ".join(compile_template(template)(rng, arguments).split())


def split_alternatives(template: str) -> list[str]:
    """Splits `template` at each `|` that is outside brackets."""
    alternatives, depth = [""], 0
    for token in _TOKEN.findall(template):
        depth += (token in "([") - (token in ")]")
        if token == "|" and depth == 0:
            alternatives.append("")
        else:
            alternatives[-1] += token
    return alternatives
