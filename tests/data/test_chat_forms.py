"""Chat API message formats, read from DATA and passed directly to a model."""

import json

import pytest
from data_helpers import read_conversations, write_file

import hf_mtslu
from hf_mtslu.remote_code.errors import InputError
from hf_mtslu.remote_code.messages import normalize_role, read_messages

FORMS = [
    ({"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "ok"}]}, "tool", ""),
    ({"role": "user", "content": [{"type": "tool_result"}, {"type": "text", "text": "Stop"}]}, "user", "Stop"),
    ({"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "tool_use"}]}, "assistant", ""),
    ({"type": "function_call", "name": "f", "arguments": "{}"}, "tool", ""),
    ({"type": "function_call_output", "output": "ok"}, "tool", ""),
    ({"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]}, "tool", ""),
    ({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Yes"}]}, "assistant", "Yes"),
    ({"type": "phone_call", "role": "user", "content": "Hi"}, "user", "Hi"),
    ({"role": "assistant", "content": [{"type": "refusal", "refusal": "No"}]}, "assistant", "No"),
    ({"role": "assistant", "content": None, "refusal": "No"}, "assistant", "No"),
    ({"role": "assistant", "audio": {"id": "1", "transcript": "Yes"}}, "assistant", "Yes"),
    ({"role": "user", "content": [{"type": "input_audio", "audio": "AAAA", "transcript": "Hi"}]}, "user", "Hi"),
    ({"role": "model", "parts": [{"text": "Hm", "thought": True}, {"text": "Yes"}]}, "assistant", "Yes"),
    ({"role": "user", "parts": [{"functionResponse": {"name": "f"}}]}, "tool", ""),
    ({"from": "human", "value": "Hi"}, "user", "Hi"),
    ({"from": "bard", "value": "Yes"}, "assistant", "Yes"),
    ({"from": "function-response", "value": "{}"}, "tool", "{}"),
]


@pytest.mark.parametrize(("message", "role", "text"), FORMS)
def test_role_and_text_of_api_messages(message, role, text):
    assert read_messages([message]) == read_messages(read_conversations([[message]])[0]["messages"]) == [(role, text)]
    assert read_messages([normalize_role(message) | {"content": text}]) == [(role, text)]


def test_model_labels_only_user_messages():
    nlu = hf_mtslu.load("assistant")
    chat = nlu.conversation()
    messages = [message for message, _, _ in FORMS]
    for results in (nlu(messages), list(map(chat.add, messages))):
        assert [result["content"] for result in results] == [text for _, _, text in FORMS]
        assert ["intent" in result for result in results] == [role == "user" for _, role, _ in FORMS]


def test_sharegpt_speaker_can_be_mapped():
    conversations = [{"conversations": [{"from": "Patient", "value": "Ouch"}]}]
    assert read_conversations(conversations, roles={"patient": "user"}) == [
        {"messages": [{"role": "user", "content": "Ouch"}]}
    ]
    with pytest.raises(InputError, match="the role 'Patient' is unknown"):
        read_conversations(conversations)


def test_request_and_response_form_one_conversation():
    output = [{"type": "web_search_call"}, {"role": "assistant", "content": [{"type": "output_text", "text": "Yes"}]}]
    (conversation,) = read_conversations([{"id": "r", "input": "Open?", "output": output}])
    assert read_messages(conversation["messages"]) == [("user", "Open?"), ("tool", ""), ("assistant", "Yes")]


PROMPT, QUESTION = "You sell bicycles.", {"role": "user", "content": "Any tandems?"}
PROMPT_PARTS = [{"type": "text", "text": PROMPT}] * 3
CONTENTS = [{"parts": [{"text": "Any tandems?"}]}]
REPLY = {"role": "assistant", "content": "Two."}
CANDIDATES = {"candidates": [{"content": {"role": "model", "parts": [{"text": "Two."}]}}]}


@pytest.mark.parametrize(
    ("record", "turn_count"),
    [
        ({"systemInstruction": {"parts": PROMPT_PARTS}, "contents": CONTENTS}, 1),
        ({"system_instruction": {"role": "user", "parts": PROMPT_PARTS}, "contents": CONTENTS[0]}, 1),
        ({"system_instruction": {"parts": PROMPT_PARTS}, "contents": "Any tandems?"}, 1),
        ({"request": {"systemInstruction": {"parts": PROMPT_PARTS}, "contents": CONTENTS}, "response": CANDIDATES}, 2),
        ({"custom_id": "a", "params": {"system": PROMPT_PARTS, "messages": [QUESTION]}}, 1),
        ({"requests": [{"custom_id": "a", "params": {"system": PROMPT_PARTS, "messages": [QUESTION]}}]}, 1),
        ({"modelInput": {"system": [{"text": PROMPT}], "messages": [QUESTION]}, "modelOutput": REPLY}, 2),
        ({"body": {"instructions": PROMPT, "input": "Any tandems?"}}, 1),
        ({"body": {"messages": [QUESTION]}, "response": {"body": {"choices": [{"message": REPLY}]}}}, 2),
        ({"call": {"system": PROMPT_PARTS, "rules": PROMPT_PARTS, "history": [QUESTION]}}, 1),
    ],
)
def test_system_prompt_is_never_a_user_message(tmp_path, record, turn_count):
    (conversation,) = read_conversations(write_file(tmp_path / "a.jsonl", json.dumps(record)))
    assert read_messages(conversation["messages"]) == [("user", "Any tandems?"), ("assistant", "Two.")][:turn_count]


@pytest.mark.parametrize("item", [{"type": "future_item"}, {"type": "future_output", "content": {"rows": 2}}])
def test_responses_item_of_any_type_is_a_tool_message(item):
    records = [
        {"input": "Any tandems?", "output": [item, REPLY]},
        {"messages": [QUESTION, item, REPLY]},
        {"input": "Any tandems?", "output": [item]},
        {"messages": [item, REPLY]},
    ]
    roles = [
        [role for role, _ in read_messages(conversation["messages"])] for conversation in read_conversations(records)
    ]
    assert roles == [["user", "tool", "assistant"]] * 2 + [["user", "tool"], ["tool", "assistant"]]


def test_text_message_without_role_is_not_a_tool_item():
    with pytest.raises(InputError, match='message 2: it has no "role"'):
        read_conversations([[QUESTION, {"type": "text", "content": "Hello?"}]])
