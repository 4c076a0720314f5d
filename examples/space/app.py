"""A chat page for the starter model or a pasted schema. It shows each turn's slots, dialogue state and tool calls."""

import html
import os
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import gradio as gr

import hf_mtslu
from hf_mtslu.cli.dialogue_policy import FormFillingPolicy
from hf_mtslu.cli.formatting import format_class_label, format_state, format_tool_call, format_value

MAX_MESSAGE_LENGTH, MAX_MESSAGE_COUNT = 1000, 200
MAX_SCHEMA_LENGTH, MAX_CACHED_SCHEMAS = 20_000, 16
EXAMPLE_MESSAGES = ["I need a bus to San Diego tomorrow", "Fresno", "That works for me", "Find me a hotel there"]
EXAMPLE_SCHEMA = """\
intents:
  book_table: {description: book a table at the restaurant, required: [guests, day]}
slots:
  guests: {type: integer, description: number of people, ask: "For how many people?"}
  day: {type: date, ask: "On which day?"}
"""
INTRODUCTION = """# Each turn, understood in its context
Ask for a table, a flight, a song or the weather, or paste your own schema. The assistant asks for what is missing.
Slots are highlighted, and earlier messages are shaded blue by the attention that the latest turn gave them."""
# A column-reverse container starts scrolled to its end, so each new turn is visible without a script.
STYLE = """
.transcript { display: flex; flex-direction: column-reverse; max-height: 460px; overflow-y: auto; }
.turn { width: fit-content; max-width: 85%; margin: 8px 0; padding: 8px 12px; border-radius: 12px;
        border: 1px solid var(--border-color-primary); background: rgb(59 130 246 / calc(var(--weight) * 0.6)); }
.turn.user { margin-left: auto; }
.turn .text { white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext; }
.turn .labels { font-size: 0.8em; overflow-wrap: anywhere; }
.turn .state { font-weight: 600; }
.turn .call { font-family: monospace; }
.turn mark { padding: 1px 4px; border-radius: 4px; background: #fde68a; color: #111; }
.turn mark::after { content: attr(data-slot); margin-left: 6px; font-size: 0.7em; font-weight: 600; }
"""

default_nlu = hf_mtslu.load(os.environ.get("MTSLU_MODEL", "assistant"))


class Session(NamedTuple):
    """One visitor's conversation. An empty `schema_text` means the default model."""

    schema_text: str = ""
    results: tuple = ()
    state: bytes | None = None
    policy: FormFillingPolicy | None = None


@lru_cache(MAX_CACHED_SCHEMAS)
def load_predictor(schema_text):
    if not schema_text:
        return default_nlu
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "schema.json" if schema_text.startswith(("[", "{")) else "schema.yml")
        path.write_text(schema_text, encoding="utf-8", errors="replace")
        try:
            return hf_mtslu.from_schema(path)
        except hf_mtslu.InputError as error:
            # Gradio renders an error's message as HTML.
            raise gr.Error(html.escape(str(error).replace(str(path), "the schema")), print_exception=False) from None


def highlight_slots(result):
    text, parts, offset = result["content"], [], 0
    for span in result.get("slots", ()):
        if span["start"] >= offset:  # two slots can share a span
            parts.append(html.escape(text[offset : span["start"]]))
            mark = f'<mark data-slot="{html.escape(span["slot"])}">{html.escape(span["value"])}</mark>'
            parts.append(f"<s>{mark}</s>" if span.get("rejected") else mark)
            offset = span["end"]
    return "".join(parts) + html.escape(text[offset:])


def list_labels(result):
    if result.get("out_of_scope"):
        return ["out of scope"]
    labels = [format_class_label(result, head) for head in ("intent", "topic", "act") if result.get(head) is not None]
    for slot, value in result.get("values", {}).items():
        suffix = " (unresolved)" if slot in result.get("unresolved", ()) else ""
        labels.append(f"{slot} = {format_value(value, ', ')}{suffix}")
    rejected = [span for span in result.get("slots", ()) if span.get("rejected")]
    return labels + [f"{span['slot']} = {span['value']} (rejected)" for span in rejected]


def render_transcript(results):
    attention = next((result["attention"] for result in reversed(results) if "attention" in result), [])
    weights = {item["message"]: item["weight"] for item in attention}
    turns = []
    for index, result in enumerate(results):
        labels = list_labels(result) + ([f"attention {weights[index]:.0%}"] if index in weights else [])
        state = format_state(result) if result["role"] == "user" and "task" in result else ""
        calls = "; ".join(map(format_tool_call, result.get("tool_calls", ())))
        turns.append(
            f'<div class="turn {html.escape(result["role"])}" style="--weight: {weights.get(index, 0)}">'
            f'<div class="text">{highlight_slots(result)}</div>'
            f'<div class="labels">{html.escape(" · ".join(labels))}</div>'
            f'<div class="labels state">{html.escape(state)}</div>'
            f'<div class="labels call">{html.escape(calls)}</div></div>'
        )
    return f'<div class="transcript"><div>{"".join(turns)}</div></div>'


def build_outputs(session, next_role="user"):
    """Returns the values of the session, the transcript, the cleared text box and the speaker selector."""
    return session, render_transcript(session.results), "", next_role


def add_message(session, text, role, auto_reply):
    if not text.strip():
        return build_outputs(session, role)
    if len(text) > MAX_MESSAGE_LENGTH or len(session.results) >= MAX_MESSAGE_COUNT:
        limits = f"This page takes {MAX_MESSAGE_COUNT} messages of {MAX_MESSAGE_LENGTH:,} characters."
        raise gr.Error(f"{limits} Shorten the message, or start over.", print_exception=False)
    nlu = load_predictor(session.schema_text)
    chat, policy = nlu.conversation(session.state), session.policy or FormFillingPolicy(nlu.declarations)
    results = [*session.results, chat.add(text, role=role, explain=True)]
    if auto_reply and role == "user" and (reply := policy.reply(results[-1])):
        results.append(chat.add(reply, role="assistant"))
    next_role = "assistant" if role == "user" and not auto_reply else "user"
    return build_outputs(Session(session.schema_text, tuple(results), chat.state(), policy), next_role)


def apply_schema(schema_text):
    """Starts a conversation with the pasted schema, or with the default model if `schema_text` is blank."""
    if len(schema_text) > MAX_SCHEMA_LENGTH:
        raise gr.Error(f"This page takes a schema of up to {MAX_SCHEMA_LENGTH:,} characters.", print_exception=False)
    load_predictor(schema_text.strip())
    return build_outputs(Session(schema_text.strip()))


def reset_conversation(session):
    return build_outputs(Session(session.schema_text))


def play_example():
    """Plays a conversation with the default model, and so also clears the schema box."""
    outputs = build_outputs(Session())
    for text in EXAMPLE_MESSAGES:
        outputs = add_message(outputs[0], text, "user", True)
    return *outputs, ""


with gr.Blocks(title="hf_mtslu", analytics_enabled=False) as demo:
    gr.Markdown(INTRODUCTION)
    session = gr.State(Session())
    with gr.Accordion("Use your own schema", open=False):
        schema_box = gr.Textbox(
            label="Schema",
            info="A schema in YAML, or tool definitions in JSON. Leave it empty for the default model.",
            placeholder=EXAMPLE_SCHEMA,
            lines=6,
            max_lines=12,
        )
        schema_button = gr.Button("Use this schema")
    transcript = gr.HTML(elem_id="chat")
    with gr.Row():
        speaker = gr.Radio(["user", "assistant"], value="user", label="Speaker")
        message_box = gr.Textbox(
            label="Message",
            placeholder="Type a turn",
            max_length=MAX_MESSAGE_LENGTH,
            submit_btn=True,
            autofocus=True,
            scale=3,
        )
    outputs = [session, transcript, message_box, speaker]
    with gr.Row():
        auto_reply = gr.Checkbox(True, label="The assistant replies automatically", container=False)
        gr.Button("Play an example").click(play_example, None, [*outputs, schema_box], show_progress="hidden")
        gr.Button("Start over").click(reset_conversation, session, outputs, show_progress="hidden")
    schema_button.click(apply_schema, schema_box, outputs, show_progress="hidden")
    message_box.submit(add_message, [session, message_box, speaker, auto_reply], outputs, show_progress="hidden")


def launch(**options):
    theme = gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])  # no fonts from another host
    return demo.launch(share=False, theme=theme, css=STYLE, footer_links=[], run_history=False, **options)


if __name__ == "__main__":
    launch()
