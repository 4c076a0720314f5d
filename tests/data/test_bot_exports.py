import json
import random
import zipfile

import pytest
from annotating import annotate_conversations

from hf_mtslu.data.readers import bot_exports
from hf_mtslu.data.schema_source import is_schema_source, load_schema
from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.domain_schema import IntentSpec, SlotSpec
from hf_mtslu.remote_code.errors import InputError

PARAMETERS = [
    {"name": "plant", "dataType": "@plant", "value": "$plant", "required": True, "isList": True},
    {"name": "count", "dataType": "@sys.number-integer", "value": "$count", "defaultValue": "1"},
    {
        "name": "town",
        "dataType": "@sys.geo-city",
        "prompts": [{"lang": "de", "value": "Wo?"}, {"lang": "en", "value": "Where?"}],
    },
    {"name": "coupon", "dataType": "@coupon"},
    {"name": "channel", "value": "chat"},
    {"name": "customer", "value": "#login.customer"},
]
AGENT = {
    "agent.json": {"language": "en", "supportedLanguages": ["de"]},
    "entities/plant.json": {"name": "plant"},
    "entities/plant_entries_en.json": [{"value": "fern", "synonyms": ["fern", "bracken"]}],
    "entities/coupon.json": {"name": "coupon", "isRegexp": True},
    "entities/coupon_entries_en.json": [{"value": r"C\d+", "synonyms": [r"C\d+"]}],
    "intents/buy.json": {"name": "buy", "responses": [{"parameters": PARAMETERS}]},
    "intents/buy_usersays_en.json": [
        {"data": [{"text": "a"}, {"text": " bracken ", "alias": "plant"}, {"text": "now", "meta": "@sys.ignore"}]},
        {"data": [{"text": "a @plant:plant"}], "isTemplate": True},
    ],
    "intents/buy_usersays_de.json": [{"data": [{"text": "ein Farn"}]}],
    "intents/fallback.json": {"name": "fallback", "fallbackIntent": True},
    "intents/fallback_usersays_en.json": [{"data": [{"text": "a pizza"}]}],
    "intents/old.json": {"name": "old", "priority": -1},
}
LOCALE = "Garden/BotLocales/en_GB"
PROMPT = {"messageGroupsList": [{"message": {"plainTextMessage": {"value": "When?"}}, "variations": None}]}
BOT = {
    "Manifest.json": {"metaData": {"fileFormat": "LexJson"}},
    f"{LOCALE}/BotLocale.json": {"identifier": "en_GB"},
    f"{LOCALE}/SlotTypes/Plant/SlotType.json": {
        "name": "Plant",
        "slotTypeValues": [{"sampleValue": {"value": "fern"}, "synonyms": [{"value": "bracken"}]}],
        "valueSelectionSetting": {"resolutionStrategy": "ORIGINAL_VALUE", "regexFilter": None},
    },
    f"{LOCALE}/Intents/Buy/Intent.json": {
        "name": "Buy",
        "sampleUtterances": [{"utterance": "a {Plant} for {Day}"}, {"utterance": "note {Unknown}"}],
        "slotPriorities": [{"priority": 2, "slotName": "Day"}, {"priority": 1, "slotName": "Plant"}],
    },
    f"{LOCALE}/Intents/Buy/Slots/Day/Slot.json": {
        "name": "Day",
        "slotTypeName": "AMAZON.Date",
        "valueElicitationSetting": {"slotConstraint": "Required", "promptSpecification": PROMPT},
    },
    f"{LOCALE}/Intents/Buy/Slots/Plant/Slot.json": {
        "name": "Plant",
        "slotTypeName": "Plant",
        "valueElicitationSetting": {"slotConstraint": "Required"},
    },
    f"{LOCALE}/Intents/Other/Intent.json": {"name": "Other", "parentIntentSignature": "AMAZON.FallbackIntent"},
    "Garden/BotLocales/fr_FR/BotLocale.json": {"identifier": "fr_FR"},
}


def write_export(path, files, prefix=""):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, value in files.items():
                archive.writestr(prefix + name, json.dumps(value))
        return path
    for name, value in files.items():
        (path / prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (path / prefix / name).write_text(json.dumps(value))
    return path


@pytest.fixture(params=[("bot", ""), ("bot", "inner/"), ("bot.zip", ""), ("bot.zip", "inner/")], ids=str)
def load_export(request, tmp_path):
    def load(files):
        path = write_export(tmp_path / request.param[0], files, request.param[1])
        assert is_schema_source(path)
        schema, examples = load_schema(path)
        data = open_data(path)
        conversations = list(data.read("train"))
        assert (annotate_conversations(conversations), data.declarations) == (examples, schema)
        return schema, [conversation["messages"][0] for conversation in conversations]

    return load


def test_dialogflow_agent(load_export):
    schema, messages = load_export(AGENT)
    assert schema.intents == {
        "buy": IntentSpec(None, ["plant"], ["count", "town", "coupon", "channel"], {"channel": "chat"})
    }
    assert schema.slots == {
        "plant": SlotSpec(choices={"fern": ["bracken"]}, multiple=True),
        "count": SlotSpec("number", json_type="integer", default="1"),
        "town": SlotSpec("place", ask=["Where?"]),
        "coupon": SlotSpec(pattern=r"C\d+"),
        "channel": SlotSpec(),
    }
    assert messages == [
        {
            "role": "user",
            "content": "a bracken now",
            "intent": "buy",
            "slots": [{"slot": "plant", "start": 2, "end": 9}],
        },
        {"role": "user", "content": "a pizza", "out_of_scope": True},
    ]


def test_lex_bot(load_export):
    schema, (message,) = load_export(BOT)
    assert (schema.language, schema.intents) == ("en-GB", {"Buy": IntentSpec(required=["Plant", "Day"])})
    assert schema.slots == {"Plant": SlotSpec(lookups=["fern"]), "Day": SlotSpec("date", ask=["When?"])}
    assert schema.synonyms == {"bracken": "fern"}
    assert message["content"] == "a fern for March 5"
    assert message["slots"] == [{"slot": "Plant", "start": 2, "end": 6}, {"slot": "Day", "start": 11, "end": 18}]


def test_skipped_parts_are_counted(tmp_path):
    source = open_data(write_export(tmp_path, BOT))
    assert len(list(source.read("train"))) == 1
    assert source.unused["train"] == {"the locale fr_FR": 1, "sample utterances with a slot that has no known value": 1}


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("a.zip", {"agent.json": {}, "flows/Start/Start.json": {}}, "Dialogflow CX"),
        (
            "a",
            {"agent.json": {"displayName": "a", "defaultLanguageCode": "en"}, "intents/a/a.json": {}},
            "Dialogflow CX",
        ),
        ("a.zip", {"a.json": {"metadata": {"importType": "LEX"}, "resource": {}}}, "Lex V1"),
        ("a", {"a.json": {"luis_schema_version": "7.0.0", "intents": []}}, "LUIS"),
        ("a", {"a.json": {"intents": [], "dialog_nodes": []}}, "Watson"),
        ("a", {"a.json": {"interactionModel": {}}}, "Alexa"),
        ("a", {"a.json": {"intents": [{"tag": "hi", "patterns": ["hello"]}]}}, "unknown format"),
    ],
)
def test_other_formats_are_named_as_unsupported(tmp_path, name, files, expected):
    with pytest.raises(InputError, match=f"{expected}.*, which is unsupported"):
        load_schema(write_export(tmp_path / name, files))
    with pytest.raises(InputError, match=f"{expected}.*, which is unsupported"):
        list(open_data(next(tmp_path.glob("a/a.json"), tmp_path / name)).read("train"))


@pytest.mark.parametrize("limit", ["MAX_FILE_COUNT", "MAX_TOTAL_BYTES", "MAX_VALUE_COUNT"])
@pytest.mark.parametrize("name", ["bot", "bot.zip"])
def test_export_over_a_limit_is_refused(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(bot_exports, limit, 8)
    with pytest.raises(InputError, match="over the limit"):
        load_schema(write_export(tmp_path / name, AGENT))


def mutate(value, generator):
    if generator.random() < 0.04:
        return generator.choice([None, 1, "", "x", True, [], {}, [[]], {"a": {}}])
    if isinstance(value, dict):
        return {key: mutate(item, generator) for key, item in value.items()}
    return [mutate(item, generator) for item in value] if isinstance(value, list) else value


def test_damaged_export_loads_or_raises_input_error(tmp_path):
    generator, outcomes = random.Random(0), set()
    for export in [AGENT, BOT] * 40:
        try:
            load_schema(
                write_export(tmp_path / "bot.zip", {name: mutate(item, generator) for name, item in export.items()})
            )
            outcomes.add("loaded")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"loaded", "refused"}
