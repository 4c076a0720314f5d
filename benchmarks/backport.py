"""Runs a module on Python 3.12, in a mechanically converted temporary copy of the repository.

    python3.12 benchmarks/backport.py benchmarks.gpu_check --presets fast

The package requires Python 3.14. This script exists for GPU machines whose image has an older Python and torch.
It rewrites two syntax features, and supplies the few standard library functions that 3.12 lacks.
It needs the package `backports.zstd`.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
DIRECTORIES = ("hf_mtslu", "benchmarks", "examples", "tests")
UNPARENTHESIZED_EXCEPT = re.compile(r"^( *except\*? )([\w.]+(?:, [\w.]+)+):", re.MULTILINE)

# Python imports this at startup, in worker processes too.
SITECUSTOMIZE = """
import builtins, gzip, itertools, os, sys, types, zlib

from backports import zstd

sys.modules["compression"] = compression = types.ModuleType("compression")
compression.gzip, compression.zlib, compression.zstd = gzip, zlib, zstd
os.process_cpu_count = lambda: len(os.sched_getaffinity(0))


def backported_batched(iterable, size, *, strict=False):
    for batch in itertools.batched(iterable, size):
        if strict and len(batch) < size:
            raise ValueError("batched(): incomplete batch")
        yield batch


def backported_map(function, *iterables, strict=False):
    return itertools.starmap(function, zip(*iterables, strict=strict))


builtins.backported_batched, builtins.backported_map = backported_batched, backported_map
"""


def convert_source(source: str) -> str:
    """Parenthesizes `except A, B`, defers annotations, and redirects calls of `map` and `batched` with `strict`."""
    tree = ast.parse(UNPARENTHESIZED_EXCEPT.sub(r"\1(\2):", source))
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.keywords and getattr(node.func, "id", None) in ("map", "batched"):
            node.func = ast.Name(f"backported_{ast.unparse(node.func)}")
    future_import = ast.ImportFrom("__future__", [ast.alias("annotations")], 0)
    tree.body.insert(int(ast.get_docstring(tree) is not None), future_import)
    return ast.unparse(tree)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as directory:
        for name in DIRECTORIES:
            shutil.copytree(REPOSITORY / name, Path(directory, name), ignore=shutil.ignore_patterns("__pycache__"))
        for path in Path(directory).rglob("*.py"):
            if {"remote_code", "starters", "stored"}.isdisjoint(path.parts):  # checkpoint code is Python 3.11 already
                path.write_text(convert_source(path.read_text(encoding="utf-8")), encoding="utf-8")
        Path(directory, "sitecustomize.py").write_text(SITECUSTOMIZE)
        search_path = os.pathsep.join(filter(None, [directory, os.environ.get("PYTHONPATH")]))
        process = subprocess.run(
            [sys.executable, "-m", *sys.argv[1:]], cwd=directory, env=os.environ | {"PYTHONPATH": search_path}
        )
    sys.exit(process.returncode)


if __name__ == "__main__":
    main()
