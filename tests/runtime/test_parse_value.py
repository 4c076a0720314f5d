from datetime import date, time
from random import Random

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from unicode_rbnf import RbnfEngine

from hf_mtslu import InputError, parse_value
from hf_mtslu.remote_code.lang_tables import DEFAULT_LOCALE, VALUE_WORDS
from hf_mtslu.runtime.cldr import load_locale

WEDNESDAY = "2027-03-10T12:00:00"
# language type | text | expected value, which is None if omitted
ROWS = """
en period | last month | 2027-02-01/2027-02-28
en period | next week | 2027-03-15/2027-03-21
en period | this weekend | 2027-03-13/2027-03-14
en period | 12-06-2027 - 15-06-2027 | 2027-06-12/2027-06-15
en period | for 3 days from tomorrow | 2027-03-11/2027-03-13
en period | from Friday to Monday | 2027-03-12/2027-03-15
en period | March 8-12 | 2027-03-08/2027-03-12
en period | between 28 December and 3 January | 2027-12-28/2028-01-03
en period | the last 30 days | 2027-02-08/2027-03-10
en period | since Monday | 2027-03-08/2027-03-10
en period | June 2025 | 2025-06-01/2025-06-30
en period | yesterday | 2027-03-09/2027-03-09
en period | the rest of this month | 2027-03-10/2027-03-31
en period | early next month
en period | February | 2027-02-01/2027-02-28
en period | next February | 2028-02-01/2028-02-29
en period | the coming weeks
en period | from May to July
en period | from November 2025 to February
en period | between 2021 and 2023
en period | from 2023 to 2021
en period | next quarter
en period | Q3 2026
en period | Q5 2026
en period | the second half of 2026
en period | the next 3 days
en period | from the 2nd of this month to 7 May | 2027-03-02/2027-05-07
en period | the past month | 2027-02-10/2027-03-10
en period | since January | 2027-01-01/2027-03-10
en period | since next week
en period | so far this month | 2027-03-01/2027-03-10
en period | the first two weeks of June | 2027-06-01/2027-06-14
en period | the last 3 days of March | 2027-03-29/2027-03-31
en period | from last Friday to Monday | 2027-03-05/2027-03-08
en period | Saturday and Sunday | 2027-03-13/2027-03-14
en period | Saturday and Monday
en period | the 1980s | 1980-01-01/1989-12-31
en date | a week tomorrow | 2027-03-18
en date | Friday week | 2027-03-19
en date | the Friday after next | 2027-03-26
en date | the Saturday after Easter | 2027-04-03
en date | the first of the month | 2027-04-01
en date | next March 10 | 2028-03-10
en date | the end of the year | 2027-12-31
en date | tomorrow, Thursday | 2027-03-11
en date | tomorrow, Friday
en duration | 1h 30m | PT1H30M
en duration | 10 more minutes | PT10M
en money | €1.200
en money | 1.200 Kuwaiti dinars | 1.200
en money | 1k5
en money | a tenner | 10
en money | a dollar and a half | 1.50
en phone | 555-0147 555-0148
en email | it's a bo at example dot org
es date | por la mañana
fr money | deux cents | 200
fr money | 50 cents
de date | guten Morgen
de money | 20,- € | 20
nl time | over een kwartier | 12:15
en duration | an hour and a half | PT1H30M
en duration | 2h | PT2H
en duration | 90 mins | PT1H30M
en duration | 3 weeks | P3W
en duration | a year and 2 days | P1Y2D
en duration | 2 or 3 hours
en datetime | Friday at 6 pm | 2027-03-12T18:00
en datetime | Friday | 2027-03-12
en datetime | noon | 12:00
en datetime | next month | 2027-04-01/2027-04-30
en datetime | Friday at 6
en datetime | the 23rd at 8pm | 2027-03-23T20:00
en datetime | Sat at 3 PM | 2027-03-13T15:00
en date | Easter Monday | 2027-03-29
en date | Thanksgiving 2030 | 2030-11-28
en date | Friday 5/3/2027 | 2027-03-05
en-GB date | 3/4/2027 | 2027-04-03
en-US date | 3/4/2027 | 2027-03-04
en money | $1,380.25 | 1380.25
en money | two and a half thousand euros | 2500
en money | 1.380,25 € | 1380.25
en money | £3m | 3000000
en money | 20 cents
en email | <Bo.Li+news@example.org>. | Bo.Li+news@example.org
en email | bo dot li 7 at example dot org | bo.li7@example.org
en email | write to bo@example.org
en url | https://example.org/a_(b)?c=1 | https://example.org/a_(b)?c=1
en url | example dot org slash help | example.org/help
en phone | +44 (0)20 7946-0011 | +442079460011
en phone | oh seven double one two three four | 0711234
en phone | 12
en name | O'Hara | O'Hara
es date | el viernes de la semana que viene | 2027-03-19
es date | mañana por la mañana | 2027-03-11
es time | a las nueve menos cuarto de la noche | 20:45
es period | del 3 al 9 de mayo | 2027-05-03/2027-05-09
es money | mil doscientos euros con cinco céntimos | 1200.05
fr date | après-demain | 2027-03-12
fr time | sept heures et quart du soir | 19:15
fr time | 8h05 | 08:05
fr period | le mois dernier | 2027-02-01/2027-02-28
de date | nächsten Dienstag | 2027-03-16
de date | am 3. Mai | 2027-05-03
de time | halb neun abends | 20:30
de time | 8 am
de duration | anderthalb Stunden | PT1H30M
pt date | daqui a 3 dias | 2027-03-13
pt time | oito e meia da noite | 20:30
it date | lunedì scorso | 2027-03-08
it time | alle sette e un quarto di sera | 19:15
nl date | volgende week vrijdag | 2027-03-19
nl time | tien voor half acht 's avonds | 19:20
pl date | 3 maja 2027 | 2027-05-03
"""


@pytest.mark.parametrize("row", ROWS.strip().splitlines())
def test_text_is_normalized(row):
    prefix, text, expected = [*row.split(" | "), None][:3]
    language, kind = prefix.split()
    assert parse_value(text, kind, timestamp=WEDNESDAY, language=language) == expected


@pytest.mark.parametrize("language", VALUE_WORDS)
def test_values_formatted_by_cldr_round_trip(language):
    random, speller = Random(0), RbnfEngine.for_language(language)
    for _ in range(60):
        number = random.randrange(10 ** random.randint(1, 7))
        assert parse_value(speller.format_number(number).text, "number", language=language) == str(number)
        price = format_currency(number / 100, "EUR", locale=language)
        assert parse_value(price, "money", language=language) == f"{number / 100:.2f}"
        day = date.fromordinal(random.randrange(720_000, 750_000))
        for form in ("full", "long", "medium"):
            assert parse_value(format_date(day, form, language), "date", language=language) == day.isoformat()
        clock = f"{time(random.randrange(13, 24), random.randrange(60)):%H:%M}"
        assert parse_value(clock, "time", language=language) == clock


def test_the_default_locale_equals_cldr():
    assert load_locale("en") == DEFAULT_LOCALE, "run python -m hf_mtslu.runtime.cldr > en_cldr.json"


def test_relative_values_need_a_timestamp():
    assert parse_value("tomorrow", "date") is None
    assert parse_value("in an hour", "time", timestamp="2027-03-10") is None


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("7", "day"), {}, "use one of date, time"),
        ((7, "number"), {}, "must be a str"),
        (("7", "number"), {"language": "Spanish"}, "a code such as"),
        (("tomorrow", "date"), {"timestamp": "soon"}, "timestamp"),
    ],
)
def test_an_invalid_argument_is_refused_with_the_fix(arguments, options, message):
    with pytest.raises(InputError, match=message):
        parse_value(*arguments, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a £50", None), ("two $20", None), ("2 €50", None), ("2€50", "2.50"), ("a pound fifty", "1.50"), ("US $5", "5")],
)
def test_a_count_before_a_price_is_no_part_of_it(text, expected):
    assert parse_value(text, "money") == expected
