import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_speech_goes_through_partial_transcripts_to_a_call(tmp_path):
    espeak = shutil.which("espeak-ng") or pytest.skip("espeak-ng is not on PATH")
    request, answer = tmp_path / "request.wav", tmp_path / "answer.wav"
    for path, text in [(request, "I need a table at the restaurant."), (answer, "Seven people.")]:
        subprocess.run([espeak, "-v", "en-us", "-s", "140", "-w", path, text], check=True)
    command = [sys.executable, ROOT / "examples/speech.py", request, answer]
    lines = subprocess.check_output(command, text=True, timeout=900).splitlines()
    final_lines = [line for line in lines if not line.startswith("partial:")]
    assert len(lines) - len(final_lines) >= 2
    assert [line.partition(":")[0] for line in final_lines] == ["user", "assistant", "user", "call", "assistant"], lines
    assert final_lines[-2:] == ["call: book_table {'guests': 7}", "assistant: Your table for 7 is booked."]
