import re
from datetime import date, timedelta
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mtslu.remote_code.domain_schema import SLOT_TYPES
from hf_mtslu.remote_code.values_reader import ValueNormalizer

WEDNESDAY = "2027-03-10T12:00:00"


@cache
def build_reader(kind, **style):
    return ValueNormalizer({"slots": {"slot": {"type": kind, "style": style}}})


def read_value(kind, text, timestamp=WEDNESDAY, **style):
    return build_reader(kind, **style).normalize_or_keep("slot", text, timestamp)


def list_cases(table):
    return [(text, expected) for expected, texts in table.items() for text in texts.split("|")]


DATES = {
    "2027-03-10": "today|Later today|tonight|this evening|Wednesday|the 10th|March 10|right now",
    "2027-03-11": "tomorrow|Tomorrow.|tmrw|tomorrow morning|the 11th of this month|the eleventh|Thurs|in a day",
    "2027-03-12": "day after tomorrow|the day after tomorrow|Friday|this Friday|on Fri.|Friday night"
    "|this coming Friday"
    "|in two days|2 days from now|Friday, March 12th|Friday the 12th|Friday this week|in a couple of days",
    "2027-03-09": "yesterday|last night|last Tuesday|a day ago|this past Tuesday",
    "2027-03-08": "the day before yesterday|Monday this week",
    "2027-03-03": "last Wednesday|a week ago|March 3rd this year|3/3/27",
    "2027-03-17": "next Wednesday|in a week|a week from today|in one week's time|coming Wednesday",
    "2027-03-19": "next Friday|Friday next week|Friday of next week|next week Friday|next week on Friday"
    "|a week from Friday|a week on Friday",
    "2027-03-21": "March twenty-first|the twenty first of March|21 Mar|21st March, 2027|Mar. 21, 2027|2027-03-21"
    "|2027/3/21|21/3|3/21"
    "|21.03.2027|3-21-27|21-Mar-2027|21MAR2027|March 21 '27|March the 21st|٢١/٣/٢٠٢٧|２０２７－０３－２１"
    "|March 21st twenty twenty-seven|21 March two thousand and twenty seven|Sun 21.03.2027|21-Mar-27|on 21.3.2027",
    "2027-03-24": "in a fortnight|in 2 weeks",
    "2027-03-31": "the end of the month|last day of this month",
    "2027-04-02": "the 2nd|the second of next month|April 2|the first Friday of April|first Friday of next month",
    "2027-04-10": "in a month",
    "2027-04-26": "the last Monday in April",
    "2027-12-31": "New Year's Eve|New Year’s Eve",
    "2028-03-03": "March 3rd|March 3 next year",
    "2028-02-29": "February 29",
    "1985-07-04": "July 4th, 1985|July fourth nineteen eighty five|4 July '85",
}
UNRESOLVED_DATES = (
    "3/4|3/4/2027|03.04.27|February 30|31 April 2027|2027-02-29|2027-13-01|the 32nd|the 0th|March 45"
    "|March|March 2027|2027"
    "|next week|this weekend|Monday the 12th|Friday or Saturday|March 3-5|the day after|soon|a|May"
    "|a week|morning||mañana"
    "|the 31st of next month|in 9999999 days|13/13/2027|the fifth Friday of March|a second|3 4 2027"
    "|March 3-5 2027|10:30 2027|0000-01-01|01.11.2027|4 in the morning|1 night"
    "|12-06-2027 - 15-06-2027|for 3 days from tomorrow"
)
TIMES = {
    "19:00": "7 pm|7PM|7 p.m.|7p|seven pm|7:00 pm|19:00|19.00|19h|1900|19:00:00|nineteen hundred hours"
    "|evening 7|at 7 tonight"
    "|seven o'clock in the evening|7 o’clock at night"
    "|around 7ish pm|٧ pm|１９：００|7 pm in the evening|19:00 pm|7-pm|for 7 pm",
    "18:30": "half past six in the evening|six thirty pm|six-thirty p.m.|630pm|6.30pm|half six in the evening|18h30",
    "18:50": "ten to seven in the evening|10 minutes to 7 pm",
    "07:05": "seven oh five am|five past seven in the morning|07:05|0705|five after 7 am",
    "07:25": "seven twenty-five a.m.|twenty five past seven this morning",
    "12:00": "noon|midday|12 noon|12 pm|twelve in the afternoon|12 o'clock noon",
    "00:00": "midnight|12 am|12 at night|12 midnight|00:00",
    "00:30": "12:30 am|half past midnight|12:30 in the morning|0:30",
    "12:25": "in 25 minutes|25 minutes from now",
    "01:00": "1 at night|one in the morning",
    "11:45": "quarter to 12 in the morning|a quarter to noon|quarter to 12 pm",
    "12:45": "quarter to 1 in the afternoon|quarter to one pm",
    "23:45": "quarter to midnight|quarter to 12 at night",
}
UNRESOLVED_TIMES = (
    "7|seven|7:30|half past six|7 o'clock|25:00|7:60 pm|19 am|13 in the morning|7 pm in the morning|5 to 7 pm|6-8 pm"
    "|six to eight pm|evening|7 pm EST|2h|after 7 pm|before noon|now||pm|7 or 8 pm|0 pm|3 noon"
    "|20 hours|in 20|for 15|7 pm for ten"
)
NUMBERS = {
    "1200": "one thousand two hundred bucks|twelve hundred|$1,200|1200 dollars|1.2k"
    "|a thousand and two hundred|١٢٠٠|१२००"
    "|1 200|€1200|one thousand, two hundred",
    "2": "two|Two.|a couple|a couple of|for two|2 people|party of 2|the two of us|second|2nd|２",
    "21": "twenty-one|twenty one|twenty-first",
    "0": "zero|0",
    "105": "a hundred and five|one oh five|one hundred five",
    "6": "half a dozen",
    "24": "two dozen",
    "5000": "five grand|5k",
    "500000": "half a million",
    "2500000": "two and a half million|2.5 million|2,500,000",
    "3.14": "three point one four|3.14",
    "0.5": ".5|point five|a half|½|1/2",
    "0.333333333333333": "a third|one over three",
    "300000": "3 lakh|3,00,000|3e5",
    "12.50": "$12.50|twelve dollars and fifty cents|12 pounds 50",
    "-5": "minus five|-5|−5|-$5",
    "007": "007|zero zero seven|double oh seven|0 0 7|#007|٠٠٧",
    "02134": "02134|oh two one three four",
    "5550100199": "555 010 0199|555-010-0199",
    "12345678901234567890123456789012": "12345678901234567890123456789012",
}
UNRESOLVED_NUMBERS = (
    "a few|2 or 3|2-3|two three|seven fifty|1,5|1,23,4|less than five"
    "|AB123|3 millon|k"
    "|hundred hundred|dollars||-|nan|1.2.3|2, 3|1, 2, 3|million million|twenty oh|100 200 or so|5-"
)


@pytest.mark.parametrize(("kind", "table"), [("date", DATES), ("time", TIMES), ("number", NUMBERS)])
def test_common_forms_are_normalized(kind, table):
    assert {
        text: (actual, expected)
        for text, expected in list_cases(table)
        if (actual := read_value(kind, text)) != expected
    } == {}


@pytest.mark.parametrize(
    ("kind", "texts"), [("date", UNRESOLVED_DATES), ("time", UNRESOLVED_TIMES), ("number", UNRESOLVED_NUMBERS)]
)
def test_ambiguous_or_invalid_text_is_unchanged(kind, texts):
    assert {text: actual for text in texts.split("|") if (actual := read_value(kind, text)) != text} == {}


@pytest.mark.parametrize("text", ["20270304", "2027-03-04T10:00", "Thu, 04 Mar 2027 10:00:00 GMT", "2027 March 4"])
def test_rare_date_formats_are_normalized(text):
    assert read_value("date", text, None) == "2027-03-04"


@pytest.mark.parametrize(
    ("text", "today", "expected"),
    [
        ("tomorrow", "2027-12-31", "2028-01-01"),
        ("the 31st", "2027-04-05", "2027-05-31"),
        ("the 30th", "2027-01-31", "2027-03-30"),
        ("the 5th of next month", "2027-12-20", "2028-01-05"),
        ("next Monday", "2027-03-14", "2027-03-15"),
        ("tomorrow", "9999-12-31", "tomorrow"),
    ],
)
def test_month_and_year_boundaries(text, today, expected):
    assert read_value("date", text, today) == expected


@pytest.mark.parametrize("kind", SLOT_TYPES)
def test_very_long_text_is_unchanged(kind):
    for text in ("9" * 100_000, "one " * 25_000, "day after " * 10_000):
        assert read_value(kind, text) == text


@given(st.dates(date(1970, 1, 1), date(2060, 1, 1)), st.integers(0, 360))
def test_a_date_within_a_year_needs_no_year(today, days_ahead):
    day = today + timedelta(days_ahead)
    for text in (f"{day:%B} {day.day}", f"{day:%a} {day.day} {day:%b}", f"in {days_ahead} days", f"{day:%d %B %Y}"):
        assert read_value("date", text, today) == day.isoformat()
    assert read_value("date", f"{day:%d/%m/%y}", today, order="day") == day.isoformat()
    assert read_value("date", f"{day:%m/%d}", today, order="month") == day.isoformat()


@given(st.times())
def test_12_hour_and_24_hour_times_agree(time):
    assert read_value("time", f"{time:%I:%M %p}".lstrip("0")) == read_value("time", f"{time:%Hh%M}") == f"{time:%H:%M}"


def spell_number(number):
    small_numbers = (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    )
    for scale, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= scale:
            return f"{spell_number(number // scale)} {name}" + (
                f" and {spell_number(number % scale)}" if number % scale else ""
            )
    if number < 20:
        return (small_numbers + "seventeen eighteen nineteen").split()[number]
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"][number // 10 - 2]
    return tens + (f"-{spell_number(number % 10)}" if number % 10 else "")


@given(st.integers(0, 10**9))
def test_any_spelled_number_is_parsed(number):
    assert read_value("number", spell_number(number)) == read_value("number", f"${number:,}") == str(number)


EXAMPLES = " ".join(texts for table in (DATES, TIMES, NUMBERS) for texts in table.values())
WORDS = sorted(set(re.findall(r"\w+|[^\w\s|]", EXAMPLES)))
VALUE_FORMATS = {"date": r"\d{4}-\d\d-\d\d", "time": r"([01]\d|2[0-3]):[0-5]\d", "number": r"-?\d+(\.\d+)?"}


@given(st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join))
def test_any_text_gives_a_well_formed_value_or_itself(text):
    for kind, value_format in VALUE_FORMATS.items():
        value = read_value(kind, text)
        assert value == text or re.fullmatch(value_format, value, re.ASCII)
