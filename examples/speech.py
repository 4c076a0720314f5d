"""A voice assistant: from speech, through Whisper's partial and final transcripts, to a function call.

pip install ".[train]" soundfile soxr
python examples/speech.py request.wav answer.wav   # "I need a table at the restaurant", "Seven people"
"""

import argparse

import soundfile
import soxr
from transformers import pipeline

import hf_mtslu

SAMPLE_RATE = 16_000
PARTIAL_INTERVAL_SECONDS = 1
MAX_TURN_SECONDS = 30  # Whisper's window
MIN_CONFIDENCE = 0.9


def book_table(guests: int) -> str:
    """Book a table at the restaurant.

    Args:
        guests: The number of people.
    """
    return f"Your table for {guests} is booked."


def set_timer(minutes: int) -> str:
    """Start a kitchen timer.

    Args:
        minutes: The number of minutes.
    """
    return f"The timer is set for {minutes} minutes."


TOOLS = {function.__name__: function for function in (book_table, set_timer)}


def read_audio(path):
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    if len(samples) > MAX_TURN_SECONDS * rate:
        raise hf_mtslu.InputError(f"{path} is longer than {MAX_TURN_SECONDS} seconds; give each turn its own file")
    return soxr.resample(samples.mean(axis=1), rate, SAMPLE_RATE)


def stream_transcripts(whisper, samples):
    """Yields (text, is_final) for growing prefixes of `samples`, as a streaming recognizer would."""
    step = PARTIAL_INTERVAL_SECONDS * SAMPLE_RATE
    for end in [*range(step, len(samples), step), len(samples)]:
        options = {"language": "en", "num_beams": 1, "max_new_tokens": 128}
        yield whisper(samples[:end], generate_kwargs=options)["text"].strip(), end == len(samples)


def respond(nlu, result):
    """Runs the completed calls or asks for a missing slot. Returns the reply and what it does."""
    if result["turn_score"] >= MIN_CONFIDENCE and result["tool_calls"]:
        outputs = []
        for call in result["tool_calls"]:
            print(f"call: {call['name']} {call['arguments']}")
            outputs.append(TOOLS[call["name"]](**call["arguments"]))
        return " ".join(outputs), {"done": True}
    if result["turn_score"] >= MIN_CONFIDENCE and result["missing"]:
        slot = result["missing"][0]
        description = nlu.declarations.get_slot(result["task"], slot).description
        return f"Please tell me {description.lower()}", {"asks": slot}
    return "Sorry, could you say that again?", {}  # a language model could take this turn instead


def main():
    parser = argparse.ArgumentParser(description="Call a function from a spoken conversation.")
    parser.add_argument("turns", nargs="+", metavar="AUDIO", help="a WAV, FLAC, Ogg or MP3 file for each user turn")
    try:
        turns = list(map(read_audio, parser.parse_args().turns))
    except (soundfile.SoundFileError, hf_mtslu.InputError) as error:
        parser.error(str(error))

    nlu = hf_mtslu.from_schema(list(TOOLS.values()))
    chat = nlu.conversation()
    whisper = pipeline("automatic-speech-recognition", "openai/whisper-tiny")
    for samples in turns:
        for text, is_final in stream_transcripts(whisper, samples):
            # A partial result leaves the conversation unchanged. Use it to prefetch, and never to run a call.
            result = chat.add(text, remember=is_final)
            print(f"{'user' if is_final else 'partial'}: {text!r} -> {result['task']} {result['dialogue_state']}")
        reply, action = respond(nlu, result)
        print(f"assistant: {reply}")
        chat.add(reply, role="assistant", **action)


if __name__ == "__main__":
    main()
