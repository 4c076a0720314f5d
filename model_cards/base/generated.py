"""Model-written templates for what the public corpora lack: typed values in their many forms, and questions."""

import calendar
import re
from collections.abc import Iterator
from random import Random

from hf_mtslu.remote_code.lang_en_training import COUNTS
from hf_mtslu.remote_code.messages import Conversation, Message

# `{name}` is replaced by one of that entry's forms, and `[slot:name]` is labelled as the slot too.
GRAMMAR = {
    "n": "{small}|{small}|{word}|{word}|{medium}",
    "word": "|".join([*COUNTS, "fifteen", "twenty", "thirty", "forty five", "twenty-one", "sixty"]),
    "weekday": "|".join([*calendar.day_name, *calendar.day_name, *calendar.day_abbr]),
    "month": "|".join([*calendar.month_name[1:], *calendar.month_name[1:], *calendar.month_abbr[1:]]),
    "nth": "1st|2nd|3rd|4th|7th|12th|15th|19th|21st|22nd|23rd|26th|30th|31st|first|second|fifth|tenth|twenty third",
    "unit": "day|week|month|year|quarter|weekend",
    "units": "days|days|weeks|months|years",
    "day": "today|tomorrow|yesterday|tonight|{weekday}|{weekday}|{which} {weekday}|the day after tomorrow|"
    "the day before yesterday|{month} {nth}|{month} {dom}|the {nth}|the {nth} of {month}|{nth} {month}|{dom} {month}|"
    "{month} {dom}, {year}|{nth} of {month} {year}|{weekday}, {month} {nth}|{weekday} the {nth}|{dom}/{small}|"
    "{weekday}, {month} {dom}, {year}|{small}/{dom}/{year}|{dom}.{small}.{year}|{year}-0{digit}-1{digit}|"
    "{weekday} next week|in {n} {units}|in a {unit}|this morning|tomorrow evening|"
    "{weekday}, the {nth} of {month}, {year}|{weekday} the {nth} of {month}|"
    "{n} {units} ago|a {unit} ago|{n} {units} from now",
    "which": "this|next|last|this coming|the following",
    "period": "{which} {unit}|{which} {unit}|{month}|{month} {year}|{year}|the last {n} {units}|the past {unit}|"
    "the next {n} {units}|the previous {unit}|{which} {month}|the weekend|the first week of {month}",
    "bound": "{day}|{day}|{month}|{which} {unit}|{year}|{month} {year}",
    "hour": "{small}|{small}|{word}",
    "minutes": "00|00|15|30|30|45|05|10|20|25|40|50|55",
    "half": " am| pm| pm|am|pm| a.m.| p.m.|AM|PM| AM| PM| in the morning| in the evening| in the afternoon| at night",
    "clock": "{hour}{half}|{small}{half}|{small}:{minutes}|{small}:{minutes}{half}|0{digit}:{minutes}{half}|"
    "1{digit}:{minutes}|{small}.{minutes}{half}|{hour} o'clock|half past {hour}|quarter past {hour}|"
    "quarter to {hour}|{hour} past {hour}|{medium} to {hour}{half}|noon|midnight|midday|{word} thirty|{hour}|now|"
    "{small}ish|{small} {minutes}{half}|quarter to {hour}{half}|"
    "half past {hour}{half}|{hour} oclock|{hour} o'clock{half}",
    "duration": "{n} minutes|{n} hours|an hour|half an hour|{n} {units}|a {unit}|{n} nights|an hour and a half|"
    "{n} hours and {medium} minutes|{medium} mins|a couple of {units}",
    "frequency": "daily|weekly|monthly|yearly|every {unit}|every {n} {units}|each {unit}|every {weekday}|once a {unit}",
    "sum": "{medium}|{large}|{large}|{medium}.{minutes}|{small},{digit}00|{word}|{word} hundred|"
    "{word} thousand|{small}k|{small}.{digit}",
    "money": "${sum}|£{sum}|€{sum}|{sum}$|{sum}£|{sum} {currency}|{sum} {currency}|{sum} {currency}|{sum}",
    "currency": "dollars|dollars|euros|pounds|bucks|quid|usd|gbp|eur|rupees|yen|cents",
    "party": "{n}|{n}|{n} people|{n} guests|{n} adults|{n} persons|{n} adults and {n} children|{n} of us|one person|"
    "me and {company}|{company} and me|{company} and I|myself|myself and {n} others|{n} passengers",
    "company": "my wife|my husband|a friend|my {n} kids|{n} friends|my partner|my parents|a colleague|my son",
    "name": "[first_name:first] [last_name:last]|[first_name:first] [last_name:last]|[first_name:first]|"
    "{title} [last_name:last]",
    "business": "{brand}|{brand}|{last} {trade}|{brand} {trade}|{first}'s {trade}|{last} and {last}|{city} {trade}",
    "trade": "Ltd|Inc|Group|Bank|Cafe|Store|Services|Energy|Motors|Market|Systems|and Sons|Trading Company",
    "title": "Mr|Mrs|Ms|Dr|Mr.|Miss",
    "phone": "{large} {large} {large}|0{large}{large}{large}|+{medium} {large} {large}{large}|{large}-{large}-{large}",
    "email": "{first}@{brand}.com|{first}.{last}@{brand}.org|{first}{medium}@{brand}.co.uk",
    "code": "{large}{large}|AB{large}|X{medium}-{large}|#{large}{medium}|{large}",
    "detail": "on [date:day]|[date:day]|for [date:day]|at [time:clock]|for [time:clock]|around [time:clock]|"
    "[date:day] at [time:clock]|at [time:clock] on [date:day]|[time:clock] [date:day]|in [period:period]|"
    "[period:period]|during [period:period]|for [duration:duration]|within [duration:duration]|[frequency:frequency]|"
    "{since} [start_date:bound]|{until} [end_date:bound]|{since} [start_time:clock]|{until} [end_time:clock]|"
    "from [start_date:bound] {to} [end_date:bound]|between [start_date:bound] and [end_date:bound]|"
    "from [start_time:clock] {to} [end_time:clock]|between [start_time:clock] and [end_time:clock]|"
    "for [amount:money]|of [amount:money]|{about} [amount:money]|for [party_size:party]|in [city:city]|"
    "from [origin:city] to [destination:city]|to [destination:city]|from [origin:city]|to {name}|for {name}|"
    "under the name {name}|with {name}|at [business:business]|from [business:business]|to [business:business]",
    "since": "from|since|after|starting|starting from|no earlier than",
    "until": "until|till|before|by|up to|no later than",
    "to": "to|to|until|till|through|-",
    "about": "about|over|under|more than|less than|at least|worth",
    "thing": "table|room|ticket|appointment|meeting|payment|order|delivery|booking|bill|report|call|lesson|refund|car",
    "request": "I need a {thing}|can I get a {thing}|book a {thing}|please cancel my {thing}|show me the {thing}s|"
    "I'd like to change my {thing}|is there a {thing}|I made a {thing}|what happened to the {thing}|move the {thing}|"
    "how many {thing}s were there|set up a {thing}|send [amount:money]|I paid [amount:money]|we will be there|"
    "I want [quantity:n] {thing}s|list my last [quantity:n] {thing}s|are you open|it was|make it|how about|"
    "which one is the {thing}|may I see the first {thing}|I have one more question about the {thing}",
    "sentence": "{request} {detail}|{request} {detail} {detail}|{request} {detail} {detail} {detail}|{detail}|"
    "{detail}, {request}|{request} {detail}, {request} {detail}|{request}|my name is {name}|"
    "this is {name}, {request} {detail}|{request} {detail}. My number is [phone:phone]|"
    "{request}, the reference is [reference:code]|{request} and write to [email:email]",
    "answer": "@|@|@|@.|it's @|@ please|I think @|let's say @|that would be @|@, thanks|make it @|um, @|yes, @",
    "any_question": "What is the @?|Which @?|Please tell me the @.|Can you give me your @?|And the @?|"
    "What @ would you like?|I need the @ to go on.",
}
QUESTIONS = {
    "[date:day]": "Which day?|On what date?|When would you like it?|What day suits you?",
    "[time:clock]": "What time?|When should it start?|Which time suits you?|Around what time would that be?",
    "[start_date:day]": "When does it start?|From which day?|When do you arrive?",
    "[end_date:day]": "When does it end?|Until when?|When do you come back?",
    "[duration:duration]": "How long?|How long will you need it?",
    "[amount:money]": "How much?|What amount?|How much should it be?|What is your budget?",
    "[party_size:party]": "How many people are coming?|How many guests?|How big is your group?",
    "[quantity:n]": "How many?|How many do you want?|What quantity?",
    "{name}": "What is your name?|Who is it for?|May I have a name?|Who am I speaking to?",
    "[first_name:first]": "Your first name, please?|What is your given name?",
    "[last_name:last]": "And your surname?|Could I have your last name?|What is the family name?",
    "[origin:city]": "Where from?|Where are you leaving from?|Which city do you start in?",
    "[destination:city]": "Where to?|Where are you going?|What is your destination?",
    "[city:city]": "In which city?|Where?|Where are you?",
    "[business:business]": "Which company?|Which shop was it?|Who is the provider?",
    "[phone:phone]": "What is your phone number?|Which number can we call?",
    "[email:email]": "What is your e-mail address?|Where shall I send it?",
    "[reference:code]": "What is the reference?|Do you have the order number?",
}
# A pretrained vocabulary gives the names that lie near these.
NAME_SEEDS = {
    "first": "john mary david sarah ahmed maria kevin laura olga",
    "last": "smith garcia johnson patel nguyen muller rossi kowalski",
    "city": "london chicago berlin tokyo madrid seattle sydney leeds",
    "brand": "amazon walmart netflix nike starbucks tesco sony ikea",
}
_NUMBER_RANGES = {"digit": (1, 9), "small": (1, 12), "dom": (1, 28), "medium": (10, 59), "large": (60, 9999)}
_NUMBER_RANGES["year"] = 1990, 2035
_TEMPLATE_PART = re.compile(r"\{(\w+)\}|\[(\w+):(\w+)\]|([^{\[]+)")


class TemplateGenerator:
    def __init__(self, names: dict[str, list[str]], random: Random) -> None:
        self.names, self.random = names, random

    def sample_form(self, entry: str) -> str:
        random = self.random
        if entry in _NUMBER_RANGES:
            return str(random.randint(*_NUMBER_RANGES[entry]))
        if entry not in self.names:
            return random.choice(GRAMMAR[entry].split("|"))
        name, other = random.choices(self.names[entry], k=2)
        return (name[:4] + other[-3:] if random.random() < 0.4 else name).title()

    def render_message(self, template: str) -> Message:
        text, spans = "", []
        for entry, slot, filler, plain in _TEMPLATE_PART.findall(template):
            part = {"content": plain, "slots": []} if plain else self.render_message(self.sample_form(entry or filler))
            part_spans = [{"slot": slot, "start": 0, "end": len(part["content"])}] if slot else part["slots"]
            spans += [
                span | {"start": span["start"] + len(text), "end": span["end"] + len(text)} for span in part_spans
            ]
            text += part["content"]
        return {"role": "user", "content": text, "slots": spans}

    def create_question(self, slot: str) -> Message:
        return {"role": "assistant", "content": self.sample_form("any_question").replace("@", slot.replace("_", " "))}

    def create_answer(self, slot: str, value: str) -> Message:
        before, after = self.sample_form("answer").split("@")
        span = {"slot": slot, "start": len(before), "end": len(before + value)}
        return {"role": "user", "content": before + value + after, "slots": [span]}

    def generate_conversations(self, count: int) -> Iterator[Conversation]:
        random = self.random
        for _ in range(count):
            messages = [self.render_message("{sentence}")] * (random.random() < 0.8)
            for template in random.sample(list(QUESTIONS), random.randint(not messages, 2)):
                messages.append({"role": "assistant", "content": random.choice(QUESTIONS[template].split("|"))})
                answer = self.sample_form("answer").replace("@", template)
                messages.append(self.render_message(random.choice([answer] * 4 + [answer + " {detail}", "{sentence}"])))
            yield {"messages": messages}
