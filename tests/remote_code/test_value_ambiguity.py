"""Values that must be exact or unresolved: conflicting dates, centuries, bounds, alternatives and currencies."""

from datetime import date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from test_value_resolving import create_resolver

from hf_mtslu import parse_value
from hf_mtslu.remote_code.domain_schema import SlotSpec
from hf_mtslu.remote_code.entity_calendar import ResolutionContext
from hf_mtslu.remote_code.values_reader import ValueNormalizer
from hf_mtslu.runtime.cldr import load_locale

WEDNESDAY = "2027-03-10T12:00:00"


def build_reader(name, spec, language="en", **rule):
    return ValueNormalizer(
        {
            "slots": {name: {"type": spec.get("type", "text"), **rule}},
            "declarations": {"slots": {name: spec}},
            "locale": load_locale(language),
        }
    )


@pytest.mark.parametrize(
    ("language", "kind", "text", "expected"),
    [
        ("en", "date", "Saturday March 14", None),
        ("en", "date", "Sunday 20 December", None),
        ("en", "date", "Monday March 8", "2027-03-08"),
        ("de", "date", "Samstag, 14. März", None),
        ("fr", "date", "samedi 14 mars", None),
        ("en", "date", "23/08/61", "1961-08-23"),
        ("en", "date", "23/08/42", None),
        ("en", "date", "23/08/33", "2033-08-23"),
        ("en", "date", "5 June '58", "1958-06-05"),
        ("en", "period", "the '60s", "1960-01-01/1969-12-31"),
        ("en", "time", "by 9 pm", None),
        ("sv", "date", "5/6/2027", "2027-06-05"),
        ("en-GB", "date", "9 Sep 2027", "2027-09-09"),
        ("de-AT", "date", "9. Januar 2028", "2028-01-09"),
        ("fr-BE", "number", "soixante-quinze", "75"),
        ("fr-BE", "number", "septante-cinq", "75"),
        ("en-IN", "number", "two million", "2000000"),
        ("de", "date", "am dritten achten", "2027-08-03"),
        ("de", "date", "zwölfter elfter 1990", "1990-11-12"),
        ("en", "date", "the ninth of the sixth", "2027-06-09"),
        ("nl", "date", "de negende van de zesde", "2027-06-09"),
        ("es", "date", "7 de 12 de 1979", "1979-12-07"),
        ("es", "date", "el siete del doce del 79", "1979-12-07"),
        ("pt", "date", "7 do 12 de 1979", "1979-12-07"),
        ("it", "date", "il 7 del 12", "2027-12-07"),
        ("de", "date", "Freitag Morgen", "2027-03-12"),
        ("de", "date", "gestern Morgen", "2027-03-09"),
        ("de", "datetime", "Freitagabend um acht", "2027-03-12T20:00"),
        ("de", "datetime", "Freitag Morgen um 9 Uhr", "2027-03-12T09:00"),
        ("nl", "datetime", "vrijdagavond om acht uur", "2027-03-12T20:00"),
        ("es", "datetime", "anoche a las diez", "2027-03-09T22:00"),
        ("es", "datetime", "anoche a las dos", "2027-03-10T02:00"),
        ("en", "datetime", "last night at ten", "2027-03-09T22:00"),
        ("en", "datetime", "tonight at 1", "2027-03-11T01:00"),
        ("de", "datetime", "gestern Abend um zehn", "2027-03-09T22:00"),
        ("fr", "datetime", "hier soir à dix heures", "2027-03-09T22:00"),
        ("it", "datetime", "ieri sera alle dieci", "2027-03-09T22:00"),
        ("nl", "datetime", "gisteravond om tien uur", "2027-03-09T22:00"),
        ("pt", "datetime", "ontem à noite às dez", "2027-03-09T22:00"),
    ],
)
def test_parse_value(language, kind, text, expected):
    assert parse_value(text, kind, timestamp=WEDNESDAY, language=language) == expected


def test_a_wrong_weekday_never_moves_a_date_to_another_year():
    random = Random(0)
    for _ in range(300):
        today = date(2020, 1, 1) + timedelta(random.randrange(4000))
        day = today + timedelta(random.randrange(330))
        text = f"{day + timedelta(random.randint(1, 6)):%A} {day:%B} {day.day}"
        assert parse_value(text, "date", timestamp=today) is None, (text, today)


@pytest.mark.parametrize(
    ("language", "name", "spec"),
    [
        ("en", "date_of_birth", {}),
        ("en", "patientDOB", {}),
        ("en", "day", {"ask": ["When were you born?"]}),
        ("en", "day", {"description": "The date of birth of the driver"}),
        ("es", "nacimiento", {}),
        ("de", "geburtsdatum", {}),
        ("fr", "birth_date", {}),
    ],
)
def test_a_birth_date_is_in_the_past_and_needs_its_year(language, name, spec):
    reader = build_reader(name, {"type": "date", **spec}, language)
    assert reader.normalize_or_keep(name, "23/08/34", WEDNESDAY) == "1934-08-23"
    assert reader.normalize_or_keep(name, "23/08/19", WEDNESDAY) == "2019-08-23"
    assert reader.normalize_or_keep(name, "23/08", WEDNESDAY) == "23/08"


def test_other_mentions_of_birth_do_not_make_a_birth_date():
    reader = build_reader("day", {"type": "date", "ask": ["When will you collect the birth certificate?"]})
    assert reader.normalize_or_keep("day", "23/08", WEDNESDAY) == "2027-08-23"


def test_a_past_slot_never_gets_a_future_century():
    reader = build_reader("day", {"type": "date"}, style={"direction": -1})
    years = [reader.normalize_or_keep("day", f"31/01/{year:02}", WEDNESDAY)[:4] for year in range(100)]
    assert sorted(map(int, years)) == list(range(1928, 2028))


@pytest.mark.parametrize(
    ("timestamp", "expected"),
    [
        (datetime(2027, 3, 14, 1, 15, tzinfo=ZoneInfo("America/New_York")), "05:15"),
        (datetime(2027, 10, 31, 1, 15, tzinfo=ZoneInfo("Europe/Berlin")), "03:15"),
        ("2027-03-14T01:15:00-05:00[America/New_York]", "05:15"),
        ("2027-03-14T01:15:00-05:00", "04:15"),
    ],
)
def test_elapsed_time_follows_daylight_saving(timestamp, expected):
    assert parse_value("in 3 hours", "time", timestamp=timestamp) == expected


@pytest.mark.parametrize(
    ("language", "kind", "utterance"),
    [
        ("en", "time", "by 9 pm"),
        ("en", "time", "I need it by about 9 pm please"),
        ("en", "date", "by Friday"),
        ("en", "time", "from 5 pm on"),
        ("en", "time", "from 5 pm on is fine"),
        ("en", "date", "from Monday on"),
        ("de", "time", "von 17 Uhr an"),
        ("de", "time", "bis 17 Uhr"),
        ("es", "time", "a más tardar a las 17:00"),
        ("es", "time", "a partir de las 17:00"),
        ("fr", "date", "d'ici vendredi"),
        ("fr", "time", "à partir de 17h"),
        ("it", "time", "entro le 17:00"),
        ("it", "time", "dalle 17:00 in poi"),
        ("nl", "time", "ten laatste om 17:00"),
        ("pt", "time", "até às 17:00"),
    ],
)
def test_a_bound_is_unresolved(language, kind, utterance):
    assert create_resolver({"slot": SlotSpec(kind)}, language=language)(utterance)["unresolved"] == ["slot"]


@pytest.mark.parametrize(
    ("name", "kind", "utterance", "expected"),
    [
        ("due_date", "date", "by Friday", "2027-03-12"),
        ("start_date", "date", "from Friday on", "2027-03-12"),
        ("hour", "time", "a table from 5 pm on the terrace", "17:00"),
        ("count", "number", "raise it by 5", "5"),
    ],
)
def test_what_only_resembles_a_bound_is_resolved(name, kind, utterance, expected):
    result = create_resolver({name: SlotSpec(kind)})(utterance)
    assert (result["values"], result["unresolved"]) == ({name: expected}, [])


def test_a_change_from_one_number_to_another_is_no_range():
    resolve = create_resolver({}, [f"[{count}](count)" for count in range(2, 9)])
    assert resolve("change it from 3 to [4](count)")["values"] == {"count": "4"}


@pytest.mark.parametrize(
    ("language", "utterance"),
    [
        ("en", "5 or [6](count)"),
        ("en", "[5](count) or 6 people will be coming along"),
        ("en", "five, or maybe [six](count)"),
        ("en", "5-[6](count) people"),
        ("en", "five to [six](count) people"),
        ("de", "fünf oder [sechs](count)"),
        ("es", "5 o [6](count)"),
        ("fr", "5 ou [6](count)"),
        ("it", "5 o [6](count)"),
        ("nl", "5 of [6](count)"),
        ("pt", "5 ou [6](count)"),
    ],
)
def test_alternatives_are_unresolved_whichever_is_tagged(language, utterance):
    resolve = create_resolver({}, [f"[{count}](count)" for count in range(2, 9)], language)
    assert resolve(utterance)["unresolved"] == ["count"]


@pytest.mark.parametrize(("utterance", "expected"), [("for 5 or 6", "5 or 6"), ("5-6 of us", "5-6")])
def test_alternatives_are_unresolved_in_a_closed_set(utterance, expected):
    result = create_resolver({}, categorical_slots={"size": ["5", "6"]})(utterance, size="6")
    assert (result["values"], result["unresolved"]) == ({"size": expected}, ["size"])


@pytest.mark.parametrize(
    ("language", "kind", "rule", "text", "expected"),
    [
        ("en", "money", {}, "700 yen", "JPY"),
        ("en", "money", {}, "700 won", "KRW"),
        ("en", "money", {}, "700 TRY", "TRY"),
        ("en", "money", {}, "PHP 700", "PHP"),
        ("en", "number", {"style": {"units": ["yen"]}}, "700 yen", "JPY"),
        ("en", "money", {"synonyms": {"700 euros": "700"}}, "700 euros", "EUR"),
        ("en-AU", "money", {}, "700 dollars", "AUD"),
        ("en-AU", "money", {}, "700 US dollars", "USD"),
        ("en-GB", "money", {}, "$700", "USD"),
        ("es-MX", "money", {}, "700 pesos", "MXN"),
        ("fr-CH", "money", {}, "700 francs", "CHF"),
        ("es", "money", {}, "700 pesos", None),
    ],
)
def test_a_named_currency_is_kept(language, kind, rule, text, expected):
    assert build_reader("price", {"type": kind}, language, **rule).normalize_value(
        "price", text, ResolutionContext()
    ) == ("700", expected)


def test_an_upper_case_currency_code_is_not_a_word():
    resolve = create_resolver({"price": SlotSpec("money")})
    assert [span["currency"] for span in resolve("send 70 TRY now")["slots"]] == ["TRY"]
    assert resolve("after 70 try again")["slots"] == []
