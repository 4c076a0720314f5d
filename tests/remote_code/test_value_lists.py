"""Listed values, patterns and spelled names."""

from random import Random
from string import ascii_lowercase

import pytest
from test_value_ambiguity import build_reader

from hf_mtslu.remote_code.entity_finding import EntityExtractor
from hf_mtslu.remote_code.entity_lists import Gazetteer


def find_values(reader, text):
    spans = (text[match.start : match.end] for match in EntityExtractor(reader, ["slot"]).extract_entities(text))
    return [reader.normalize_or_keep("slot", span, None) for span in spans]


def test_a_typo_is_matched_among_100_000_choices():
    random = Random(0)
    choices = ["".join(random.choices(ascii_lowercase, k=9)) for _ in range(100_000)]
    lists = Gazetteer({"slot": {choice: choice for choice in choices}})
    for choice in choices[:200]:
        index = random.randrange(1, 8)
        prefix, suffix = choice[:index], choice[index:]
        for typo in (suffix[1:], f"q{suffix}", f"q{suffix[1:]}", suffix[1] + suffix[0] + suffix[2:]):
            assert lists.look_up_value("slot", prefix + typo) == choice


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm in a hurry at 5 p.m., or tell me", []),
        ("In time, please", []),
        ("send it to IN", ["Indiana"]),
        ("size M or size m", ["medium", "medium"]),
        ("somewhere in tx", ["Texas"]),
        ("in", ["Indiana"]),
    ],
)
def test_an_upper_case_abbreviation_does_not_match_a_common_word(text, expected):
    choices = {"Indiana": ["IN"], "Oregon": ["OR"], "Maine": ["ME"], "Texas": ["TX"], "medium": ["M"]}
    assert find_values(build_reader("slot", {"choices": choices}), text) == expected


@pytest.mark.parametrize(
    ("language", "singular", "plural"),
    [
        ("en", "berry", "berries"),
        ("en", "box", "boxes"),
        ("en", "bread knife", "bread knives"),
        ("de", "Buch", "Bücher"),
        ("es", "nuez", "nueces"),
        ("fr", "journal local", "journaux locaux"),
        ("it", "fungo", "funghi"),
        ("nl", "banaan", "bananen"),
        ("pt", "limão", "limões"),
    ],
)
def test_a_choice_matches_in_the_other_number(language, singular, plural):
    for listed, typed in ((singular, plural), (plural, singular)):
        assert find_values(build_reader("slot", {"choices": {listed: []}}, language), f"2 {typed}") == [listed]


def test_an_exact_choice_wins_over_an_inflected_one():
    reader = build_reader("slot", {"choices": {"glass": [], "glasses": []}})
    assert find_values(reader, "glasses and a glass") == ["glasses", "glass"]


@pytest.mark.parametrize(
    ("language", "pattern", "text", "expected"),
    [
        ("en", r"[A-Z]{2}\d{5}", "it is hw30417, I think", ["HW30417"]),
        ("en", r"[A-Z]{2}\d{5}", "it's a h w three oh four one seven", ["HW30417"]),
        ("en", r"[A-Z]{2}\d{5}", "hw thirty four double one seven", ["HW34117"]),
        ("en", r"[A-Z]{2}-\d{4}", "h w 3 0 4 1 please", ["HW-3041"]),
        ("en", r"[A-Z]{2}-\d{4}", "H W dash three zero four one", ["HW-3041"]),
        ("en", r"[A-Z]{1,2}\d{1,2} \d[A-Z]{2}", "y o one seven h h", ["YO1 7HH"]),
        ("en", r"[a-z]{2}\d{3}", "code XY123", ["xy123"]),
        ("de", r"[A-Z]{2}\d{3}", "die Nummer ist h w drei null zwo", ["HW302"]),
        ("es", r"[A-Z]{2}\d{3}", "es h w tres cero dos", ["HW302"]),
        ("en", r"[A-Z]{2}\d{5}", "h w three zero four one seven nine", []),
        ("en", r"[\w-]{8}", "h w 3 0 4 1", []),
        ("en", r"[A-Z]{3}", "the day you fly", []),
        ("en", r"[A-Z]{2} \d{4}", "in 2027", []),
        ("en", r"[A-Z]{2}\d{5}", "HW30417@example.org or bo.HW30417@example.org", []),
        ("en", r"\w+@example\.org", "write to bo@example.org", ["bo@example.org"]),
    ],
)
def test_a_code_is_normalized_to_its_pattern(language, pattern, text, expected):
    assert find_values(build_reader("slot", {"pattern": pattern}, language), text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n i a m h", "niamh"),
        ("N-I-A-M-H", "Niamh"),
        ("N. I. A. M. H.", "Niamh"),
        ("Niamh, n i a m h", "Niamh"),
        ("Neve, spelled n i a m h", "Niamh"),
        ("Ann K E double L Y", "Ann Kelly"),
        ("J. R. R. Tolkien", "J. R. R. Tolkien"),
        ("T J", "T J"),
    ],
)
def test_a_spelled_name_is_joined(text, expected):
    assert build_reader("slot", {"type": "name"}).normalize_or_keep("slot", text, None) == expected


def test_a_spelled_name_is_found():
    assert find_values(build_reader("slot", {"type": "name"}), "it's niamh, n i a m h") == ["niamh"]
