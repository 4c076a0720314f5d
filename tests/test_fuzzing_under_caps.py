import subprocess
import sys
from pathlib import Path

import pytest

TESTS_DIRECTORY = Path(__file__).parent
LIMITED_PYTEST_SCRIPT = """
import resource, sys, pytest
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
sys.exit(pytest.main(sys.argv[1:]))
"""


@pytest.mark.slow
def test_fuzzers_stay_within_memory_and_cpu_limits():
    fuzzers = [TESTS_DIRECTORY / "data" / "test_reader_fuzz.py", TESTS_DIRECTORY / "remote_code" / "test_state.py"]
    arguments = ["-k", "not retrained", *fuzzers]  # the limits are for reading input, not for training
    process = subprocess.run(
        [sys.executable, "-c", LIMITED_PYTEST_SCRIPT, "-q", *arguments], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout


@pytest.mark.slow
def test_oversized_files_are_rejected_within_memory_and_cpu_limits():
    arguments = [
        "-k",
        "gigabytes or aliases",
        *(TESTS_DIRECTORY / "data" / f"test_{name}.py" for name in ("table_reading", "binary_formats", "schema_file")),
    ]
    process = subprocess.run(
        [sys.executable, "-c", LIMITED_PYTEST_SCRIPT, "-q", *arguments], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout
