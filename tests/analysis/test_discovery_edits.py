import copy

import pytest
import yaml
from discovery_helpers import NAMES, get_intents, make_shop_logs

from hf_mtslu.analysis.discovery.edits import read_with_edits
from hf_mtslu.data.source import open_data


def edit_schema(directory, edit):
    schema = yaml.safe_load((directory / "schema.yml").read_text())
    edit(schema["intents"])
    (directory / "schema.yml").write_text(yaml.safe_dump(schema))


def rename_merge_and_delete(schema_intents):
    schema_intents["outdoors"] = schema_intents.pop(NAMES["tent"])
    schema_intents["outdoors"]["examples"] += schema_intents.pop(NAMES["boot"])["examples"]
    del schema_intents[NAMES["gift"]]


def swap_intents(schema_intents):
    schema_intents[NAMES["tent"]], schema_intents[NAMES["boot"]] = (
        schema_intents[NAMES["boot"]],
        schema_intents[NAMES["tent"]],
    )


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        (lambda schema_intents: None, {}),
        (rename_merge_and_delete, {"tent": "outdoors", "boot": "outdoors", "gift": None}),
        (swap_intents, {"tent": NAMES["boot"], "boot": NAMES["tent"]}),
        (lambda schema_intents: schema_intents[NAMES["tent"]].update(examples=["I need a tent"]), {}),
        (lambda schema_intents: schema_intents.update(out_of_scope=schema_intents.pop(NAMES["gift"])), {"gift": None}),
        (lambda schema_intents: (schema_intents.clear(), schema_intents.update(greet={"examples": ["Ahoy"]})), {}),
    ],
)
def test_labelled_logs_follow_schema_edits(discover, tmp_path, edit, changed):
    discover(make_shop_logs())
    edit_schema(tmp_path, edit)
    other_labelled_logs = [{"messages": [{"role": "user", "content": "redeem gift voucher", "intent": NAMES["gift"]}]}]
    sources = [tmp_path / "labelled.jsonl", tmp_path / "schema.yml", copy.deepcopy(other_labelled_logs)]
    logs, _, others = read_with_edits(list(map(open_data, sources)))
    assert {(conversation["category"], get_intents(conversation)[2]) for conversation in logs} == set(
        (NAMES | changed).items()
    )
    assert others == other_labelled_logs


def test_example_moved_from_a_deleted_group_moves_alone(discover, tmp_path):
    discover(make_shop_logs())
    saved = []

    def edit(schema_intents):
        saved.append(schema_intents.pop(NAMES["gift"])["examples"][0])
        schema_intents[NAMES["bike"]]["examples"] += saved

    edit_schema(tmp_path, edit)
    logs, _ = read_with_edits([open_data(tmp_path / name) for name in ("labelled.jsonl", "schema.yml")])
    gifts = {
        (conversation["messages"][2]["content"] in saved, get_intents(conversation)[2])
        for conversation in logs
        if conversation["category"] == "gift"
    }
    assert gifts == {(True, NAMES["bike"]), (False, None)}
