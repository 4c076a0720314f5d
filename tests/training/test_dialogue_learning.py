"""Learning a dialogue from states alone, and from a schema alone."""

import io
import json
import sys
from random import Random

import pytest
from annotating import annotate_conversations

import hf_mtslu
from hf_mtslu.cli.main import main
from hf_mtslu.remote_code.domain_schema import DomainSchema
from hf_mtslu.training.dialogue.task_learning import learn_tasks

SCHEMA = """
intents:
  send_money:
    examples: ["Send [$20](amount) to [Ann](recipient)", I want to make a transfer, "Pay [Bob](recipient)", send money]
    required: [recipient, amount]
  check_balance: [What is my balance?, How much money do I have, show my balance]
slots:
  recipient: {type: name, ask: "Who is it for?"}
  amount: {type: money, ask: "How much?"}
"""


def create_message(text, role="user", **labels):
    return {"role": role, "content": text, **labels}


def test_tasks_and_user_acts_follow_from_the_examples():
    span = [{"slot": "city", "start": 0, "end": 4}]
    lines = [
        create_message("Oslo weather", intent="weather", slots=span),
        create_message("Oslo", intent="give", slots=span),
    ]
    lines += [
        create_message("yes please", intent="agree"),
        create_message("never mind", intent="quit"),
        create_message("hello", intent="greet"),
    ]
    learned = learn_tasks(annotate_conversations({"messages": [line]} for line in lines), DomainSchema(), "en")
    assert learned["tasks"] == {"weather": ["city"]}
    assert learned["moves"] == {"intent give": "answer", "intent agree": "accept", "intent quit": "cancel"}


def generate_orders(count, random):
    """In these logs "thanks" clears the drink, and "splendid" takes an offered size: no rule does either."""
    for number in range(count):
        drink, size = random.choice(["tea", "coffee", "juice"]), random.choice(["small", "large"])
        drink = "zyxwvut" if number == 0 and count > 100 else drink  # rare, so no checkpoint may store it as text
        accepts = random.random() < 0.5
        sized = {"size": size} if accepts else {}
        messages = [
            create_message(f"{random.choice(['One', 'I want', 'Get me'])} {drink}", dialogue_state={"drink": drink}),
            create_message(f"We have a {size} cup.", "assistant"),
            create_message("splendid" if accepts else "hmm", dialogue_state={"drink": drink} | sized),
            create_message("Here you are.", "assistant"),
            create_message("thanks", dialogue_state=sized),
        ]
        yield {"messages": messages}


@pytest.mark.slow
def test_the_conventions_of_state_labels_win(tmp_path):
    random = Random(0)
    output_directory = hf_mtslu.train(
        list(generate_orders(120, random)), output=tmp_path / "m", encoder="none", epochs=6
    )
    scores = hf_mtslu.evaluate(output_directory, list(generate_orders(30, random)), include_seen=True)
    assert scores["dialogue_state"]["joint_goal_accuracy"] > 0.95
    assert "zyxwvu" not in json.dumps(hf_mtslu.load(output_directory).value_rules).lower()


@pytest.mark.slow
def test_a_schema_alone_gives_an_assistant_to_talk_to(tmp_path, capsys, monkeypatch):
    (tmp_path / "schema.yml").write_text(SCHEMA)
    output_directory = hf_mtslu.train(tmp_path / "schema.yml", output=tmp_path / "m", preset="fast")
    typed = "I want to send money\nPriya\nwhat is my balance\n40\nno wait, make it 45\nyes\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert main(["chat", "--model", str(output_directory)]) == 0
    replies = [line for line in capsys.readouterr().out.splitlines() if line.startswith("assistant: ")]
    assert replies[:3] == ["assistant: Who is it for?", "assistant: How much?", "assistant: How much?"]
    assert replies[-1] == "assistant: Done: send_money with recipient=Priya, amount=45."
