"""Span repair and normalization, with the tagger's output given in Rasa's markup."""

import re
from datetime import date, timedelta
from random import Random

import numpy as np
import pytest
from annotating import learn_value_rules
from test_value_forms import WEDNESDAY, spell_number

from hf_mtslu.remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from hf_mtslu.remote_code.label_config import LabelConfig
from hf_mtslu.remote_code.state import Context
from hf_mtslu.remote_code.text_encoding import EncodedMessage
from hf_mtslu.remote_code.text_words import get_word_ends, split_words
from hf_mtslu.remote_code.turn_processor import PredictionOptions
from hf_mtslu.remote_code.turns import Turn
from hf_mtslu.remote_code.values_reader import ValueNormalizer
from hf_mtslu.remote_code.values_resolving import ValueResolver

SLOTS = {
    "day": SlotSpec("date"),
    "hour": SlotSpec("time"),
    "amount": SlotSpec("money"),
    "count": SlotSpec("number"),
    "email": SlotSpec("email"),
    "link": SlotSpec("url"),
    "phone": SlotSpec("phone"),
    "city": SlotSpec("place"),
    "dish": SlotSpec("text", lookups=["rice milk", "9 Herbs", "butter"]),
    "extras": SlotSpec(choices={"olives": [], "capers": [], "onions": []}, multiple=True),
    "card": SlotSpec(choices={"gold": ["premium card"], "basic": []}),
    "code": SlotSpec(pattern=r"^[A-Z]{2}-\d{4}$"),
}


def parse_markup(line, intent="order"):
    message = {"role": "user", "content": "", "intent": intent, "slots": [], "timestamp": WEDNESDAY}
    for plain, phrase, slot in re.findall(r"([^[]+)|\[([^]]+)\]\((\w+)\)", line):
        start = len(message["content"])
        message["content"] += plain or phrase
        if slot:
            message["slots"].append(
                {"slot": slot, "value": phrase, "start": start, "end": start + len(phrase), "score": 0.8}
            )
    return message


def create_resolver(
    slots=SLOTS, examples=("to [Lyon](city)",), language="en", intents=None, categorical_slots=None, **options
):
    data = [{"messages": [parse_markup(*([line] if isinstance(line, str) else line))]} for line in examples]
    rules = learn_value_rules(data, DomainSchema(slots=slots, intents=intents or {}), language, **options)
    schema = LabelConfig(labels={"slots": sorted(rules["slots"])}, categorical_slots=categorical_slots or {})
    resolver = ValueResolver(schema, ValueNormalizer(rules))

    def resolve(line, intent="order", **heads):
        result = parse_markup(line, intent) | {"values": heads}
        words = split_words(result["content"])
        tags = np.zeros((len(words), len(schema.get_slot_tags())))
        for span in result["slots"]:
            inside = [span["start"] < end <= span["end"] for end in get_word_ends(words)[1:]]
            tags[inside, schema.get_slot_tags().index(f"B-{span['slot']}")] = span["score"]
        tags[:, 0] = 1 - tags.sum(1)
        encoded = EncodedMessage(*(words if name == "words" else None for name in EncodedMessage._fields))
        resolver(Turn(result, "user", encoded, Context()), lambda: tags, PredictionOptions())
        return result

    return resolve


def format_markup(result):
    """Returns the message in markup, with "!" on a rejected span."""
    text = result["content"]
    for span in reversed(result["slots"]):
        assert span["value"] == result["content"][span["start"] : span["end"]]
        name = span["slot"] + "!" * span.get("rejected", 0)
        text = f"{text[: span['start']]}[{span['value']}]({name}){text[span['end'] :]}"
    return text


@pytest.fixture(scope="module")
def resolve():
    return create_resolver()


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("pay [$1,380.25](amount) on [23.10.2027](day).", {"amount": "1380.25", "day": "2027-10-23"}),
        ("[3](count) seats at [9:45](hour) [tonight](day)", {"count": "3", "hour": "21:45", "day": "2027-03-10"}),
        ("[March 3](day) [10 pm](hour)", {"day": "2028-03-03", "hour": "22:00"}),
        ("write to [471@example.org](email).", {"email": "471@example.org"}),
        ("it is [bo dot li at example dot org](email) thanks", {"email": "bo.li@example.org"}),
        ("see ([www.example.org/a?b=2](link))", {"link": "www.example.org/a?b=2"}),
        ("ring [+1 (303) 555-0147](phone), please", {"phone": "+13035550147"}),
        ("where is [KX-2291](code)?", {"code": "KX-2291"}),
        ("add [9 Herbs](dish)", {"dish": "9 Herbs"}),
        ("with my [Premuim card](card)", {"card": "gold"}),
        ("[olives](extras) and [capres](extras)", {"extras": ["olives", "capers"]}),
        ("dinner on the [21st](day) at [9](hour)", {"day": "2027-03-21", "hour": "21:00"}),
        ("[14 March](day), [2](count) people", {"day": "2027-03-14", "count": "2"}),
        ("for [2](count) nights from [May 3](day)", {"count": "2", "day": "2027-05-03"}),
        ("good, on that basis I want one, room B12", {}),
    ],
)
def test_declared_values_are_found_with_no_tagger(resolve, line, values):
    result = resolve(parse_markup(line)["content"])
    assert (format_markup(result), result["values"], result["unresolved"]) == (line, values, [])


@pytest.mark.parametrize(
    ("tagged", "repaired"),
    [
        ("send [$1,380](amount).25 now", "send [$1,380.25](amount) now"),
        ("at [6](count) pm", "at [6 pm](hour)"),
        ("write [to bo@example.org.](email)", "write to [bo@example.org](email)."),
        ("(in [Lyon)?](city)", "(in [Lyon](city))?"),
        ("to [Santa](city) Cruz de Tenerife please", "to [Santa Cruz de Tenerife](city) please"),
        ("some [O](dish)'Hara", "some [O'Hara](dish)"),
        ("add [rice](dish) milk", "add [rice milk](dish)"),
        ("add [almond butter](dish)", "add [almond butter](dish)"),
        ("the [Green Curry for tomorrow](dish)", "the [Green Curry](dish) for [tomorrow](day)"),
        ("the [Shrove Tuesday](dish)", "the [Shrove Tuesday](dish)"),
        ("from [Monday to Friday](day)", "from [Monday](day) to [Friday](day)"),
        ("[\u200b](city)", "\u200b"),
    ],
)
def test_spans_are_repaired(resolve, tagged, repaired):
    assert format_markup(resolve(tagged)) == repaired


@pytest.mark.parametrize(
    ("line", "values", "unresolved"),
    [
        ("[5 pm](hour!), no wait, [6 pm](hour)", {"hour": "18:00"}, []),
        ("[5 pm](hour!) no [6 pm](hour)", {"hour": "18:00"}, []),
        ("not at [5 pm](hour!), at [6 pm](hour)", {"hour": "18:00"}, []),
        ("[6 pm](hour), not [5 pm](hour!)", {"hour": "18:00"}, []),
        ("no [6 pm](hour) please", {"hour": "18:00"}, []),
        ("why not [Friday](day)", {"day": "2027-03-12"}, []),
        ("[Friday](day!) doesn't work", {}, []),
        ("anything but [gold](card!)", {}, []),
        ("[olives](extras), but no [onions](extras!) or [capers](extras!)", {"extras": ["olives"]}, []),
        ("I did not get the [$40](amount)", {"amount": "40"}, []),
        ("not before [5 pm](hour)", {"hour": "not before 5 pm"}, ["hour"]),
        ("[$40](amount) or less", {"amount": "$40 or less"}, ["amount"]),
        ("until [Friday](day)", {"day": "until Friday"}, ["day"]),
        ("[2](count)-[3](count)", {"count": "2"}, ["count"]),
        ("[5 pm](hour) or [6 pm](hour)", {"hour": "17:00"}, ["hour"]),
        ("[5 pm](hour), yes, [17:00](hour)", {"hour": "17:00"}, []),
        ("on [02.10.2027](day)", {"day": "02.10.2027"}, ["day"]),
        ("good morning, [7:30](hour)", {"hour": "7:30"}, ["hour"]),
        ("[platinum](card)", {"card": "platinum"}, ["card"]),
        ("[for 3 days from Friday](day)", {"day": "for 3 days from Friday"}, ["day"]),
        ("[6 to 8 pm](hour)", {"hour": "6 to 8 pm"}, ["hour"]),
        ("[7 pm PST](hour)", {"hour": "7 pm PST"}, ["hour"]),
        ("[$20-30](amount)", {"amount": "$20-30"}, ["amount"]),
        ("a few [hundred dollars](amount)", {"amount": "a few hundred dollars"}, ["amount"]),
        ("every [Friday](day)", {"day": "every Friday"}, ["day"]),
        ("don't send it on [Friday](day!)", {}, []),
        ("don't forget [Friday](day)", {"day": "2027-03-12"}, []),
        ("I don't recognise the [$40](amount)", {"amount": "40"}, []),
        ("what did I pay on [Friday](day)", {"day": "2027-03-05"}, []),
        ("no more than [$40](amount)", {"amount": "no more than $40"}, ["amount"]),
        ("almost [$40](amount)", {"amount": "almost $40"}, ["amount"]),
        ("I'm not free on [Friday](day!)", {}, []),
        ("[5 pm](hour!) would not work", {}, []),
        ("next week, maybe [Friday](day)", {"day": "Friday"}, ["day"]),
        ("next week, maybe [Monday](day)", {"day": "2027-03-15"}, []),
        ("[soonish](day)", {"day": "soonish"}, ["day"]),
    ],
)
def test_negated_values_are_dropped_and_ambiguous_ones_are_unresolved(resolve, line, values, unresolved):
    result = resolve(line.replace("!)", ")"))
    assert (format_markup(result), result["values"], result["unresolved"]) == (line, values, unresolved)


def test_a_span_has_a_value_and_a_currency(resolve):
    spans = resolve("€5 now, 7 dollars later and 9 francs after that")["slots"]
    assert [(span["canonical"], span.get("currency")) for span in spans] == [("5", "EUR"), ("7", "USD"), ("9", None)]


def test_spans_follow_the_users_conventions_and_values_do_not():
    resolve = create_resolver(
        {}, ["pay $[5](cost) at [6](at) pm", "$[80](cost) at [7:30](at) am", "[noon](at), €[9](cost)"]
    )
    declared = create_resolver({"cost": SlotSpec("money"), "at": SlotSpec("time")}, ["pay $[5](cost) at [6](at) pm"])
    result = declared("take $12 at 4 pm")
    assert (format_markup(result), result["values"]) == (
        "take $[12](cost) at [4](at) pm",
        {"cost": "12", "at": "16:00"},
    )
    assert format_markup(resolve("take $[12](cost)")) == "take $[12](cost)"


def test_slots_without_examples_fill_in_the_intents_order():
    slots = {"back": SlotSpec("date"), "out": SlotSpec("date"), "who": SlotSpec("name"), "fare": SlotSpec("money")}
    resolve = create_resolver(slots, [], intents={"order": IntentSpec(required=["out", "back", "who", "fare"])})
    assert format_markup(resolve("Book Ada Osei, Friday to Monday, at 90")) == (
        "Book [Ada Osei](who), [Friday](out) to [Monday](back), at [90](fare)"
    )


def test_labels_determine_whether_a_negation_or_a_bound_fills_a_slot():
    examples = [("I don't want [rice](dish)", "remove"), ("no [salt](dish)", "remove"), "under [$5](top)"]
    resolve = create_resolver({"top": SlotSpec("money")}, examples)
    assert resolve("I don't want [tea](dish)", "remove")["values"] == {"dish": "tea"}
    assert resolve("I don't want [tea](dish)")["values"] == {}
    assert resolve("less than $9")["values"] == {"top": "9"}


@pytest.mark.parametrize(
    ("line", "start", "end"),
    [
        ("from the [3rd](check_in) to the [7th of May](check_out)", "05-03", "05-07"),
        ("from [April 20](check_in) until the [25th](check_out)", "04-20", "04-25"),
        ("leaving on the [2nd](check_out), arriving [May 30](check_in)", "05-30", "06-02"),
        ("in [next Monday](check_in), out [Friday](check_out)", "03-15", "03-19"),
        ("in [Friday](check_in), out [April 14](check_out)", "03-12", "04-14"),
        ("in [May 9](check_in), out [tomorrow](check_out)", "05-09", None),
    ],
)
def test_the_ends_of_a_stay_are_resolved_together(line, start, end):
    result = create_resolver({"check_in": SlotSpec("date"), "check_out": SlotSpec("date")})(line)
    settled = {name: value[5:] for name, value in result["values"].items() if name not in result["unresolved"]}
    assert (settled["check_in"], settled.get("check_out")) == (start, end)


@pytest.mark.parametrize("line", ["[5 pm](hour), actually 6", "[5 pm](hour), no, 6.", "[5 pm](hour) New York time"])
def test_a_time_that_the_next_words_change_is_unresolved(line):
    assert create_resolver({"hour": SlotSpec("time")})(line)["unresolved"] == ["hour"]


def test_for_a_week_is_no_part_of_the_date(resolve):
    assert resolve("for a week tomorrow")["values"]["day"] == "2027-03-11"


@pytest.mark.parametrize(("language", "line"), [("de", "Guten Morgen, am Freitag"), ("es", "el viernes por la mañana")])
def test_the_morning_is_not_tomorrow(language, line):
    result = create_resolver({"day": SlotSpec("date")}, language=language)(line)
    assert (result["values"], result["unresolved"]) == ({"day": "2027-03-12"}, [])


def test_a_correction_overrides_a_head():
    resolve = create_resolver({}, categorical_slots={"size": ["2", "3"], "seat": ["Business", "Economy"]})
    assert resolve("for 2, sorry, 3", size="2")["values"] == {"size": "3"}
    assert resolve("not business", seat="Business")["values"] == {}
    assert resolve("for twelve", size="3")["values"] == {"size": "12"}


def test_a_model_that_keeps_its_spans_normalizes_whole_values():
    result = create_resolver(repairs_spans=False)("on [23](day).10.2027")
    assert (format_markup(result), result["values"]) == ("on [23](day).10.2027", {"day": "2027-10-23"})


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("tonight at 8", "2027-03-10T20:00"),
        ("last month", "2027-02-01/2027-02-28"),
        ("6 pm", "18:00"),
        ("May 3", "2027-05-03"),
    ],
)
def test_a_datetime_is_a_date_a_time_or_a_period(phrase, value):
    assert create_resolver({"when": SlotSpec("datetime")})(f"make it {phrase} please")["values"] == {"when": value}


def test_another_language():
    result = create_resolver(language="es")("mañana a las 8 de la tarde, no a las 7 de la tarde, y 1.200,50 euros")
    assert result["values"] == {"day": "2027-03-11", "hour": "20:00", "amount": "1200.50"}


def test_a_pattern_cannot_hang(caplog):
    resolve = create_resolver({"code": SlotSpec(pattern=r"(a|aa|a+b?)+\d")})
    assert resolve("a" * 5000 + "!")["values"] == {}
    assert "took too long" in caplog.text


def generate_value(random):
    """Returns a slot, a phrase and its value."""
    whole, cents = random.randrange(1, 10 ** random.randint(1, 7)), random.randrange(1, 100)
    day, hour, minute = date(2027, 3, 11) + timedelta(random.randrange(360)), random.randrange(24), random.randrange(60)
    twelve, half = (hour - 1) % 12 + 1, "am" if hour < 12 else "pm"
    amounts = [f"${whole:,}.{cents:02}", f"{whole}.{cents:02} USD", f"{spell_number(whole)} dollars and {cents} cents"]
    days = [f"{day:%d.%m.%Y}", f"{day:%m/%d/%y}", f"{day:%B} {day.day}", f"{day:%a %d %b %Y}", day.isoformat()]
    times = [f"{hour:02}:{minute:02}", f"{twelve}:{minute:02}", f"{twelve}.{minute:02}{half}"]
    times.append(f"{spell_number(twelve)} {'oh ' * (minute < 10)}{spell_number(minute)} {half}")
    return random.choice(
        [
            ("amount", random.choice(amounts), f"{whole}.{cents:02}"),
            (
                "amount",
                random.choice([f"€{whole:,}", f"{spell_number(whole)} pounds", f"{whole:_} EUR".replace("_", " ")]),
                str(whole),
            ),
            ("day", random.choice(days), day.isoformat()),
            ("hour", random.choice(times), f"{hour:02}:{minute:02}"),
        ]
    )


CARRIERS = ["{}", "make it {}, please", "I said {}.", "is it ({})?", "for 2 people, {} then", "{} for the one in Lyon"]


def test_any_value_is_exact_or_unresolved_whatever_part_is_tagged(resolve):
    random, exact = Random(0), 0
    for _ in range(600):
        slot, phrase, value = generate_value(random)
        words = re.findall(r"\s*(?:[a-zA-Z]+|\d+|\S)", phrase)
        first = random.randrange(len(words))
        last = random.randint(first, len(words))
        before, part, after = ("".join(group) for group in (words[:first], words[first:last], words[last:]))
        tagged = f"{before}{' ' * part.startswith(' ')}[{part.strip()}]({slot}){after}" if part else phrase
        result = resolve(random.choice(CARRIERS).format(tagged))
        exact += result["values"].get(slot) == value
        assert result["values"].get(slot) == value or slot in result["unresolved"], (tagged, result)
    assert exact > 480
