"""The source conversion that lets the GPU check run on Python 3.12."""

import ast
import runpy
from pathlib import Path

BACKPORT = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "backport.py"))
SOURCE = '''"""A docstring."""
def add_pairs(first: Undefined, second):
    try:
        return list(map(int.__add__, first, second, strict=True))
    except KeyError, ValueError:
        return None
'''


def test_converted_source_has_python_3_12_syntax_and_defers_annotations():
    converted = BACKPORT["convert_source"](SOURCE)
    assert ast.get_docstring(ast.parse(converted, feature_version=(3, 12))) == "A docstring."
    namespace = {"backported_map": lambda *_, strict: [strict]}
    exec(converted, namespace)
    assert namespace["add_pairs"]([1], [2]) == [True]
    assert namespace["add_pairs"].__annotations__ == {"first": "Undefined"}
