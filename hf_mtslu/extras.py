"""Reports a missing or incompatible dependency with the command that installs it."""

import re
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager

_EXTRA_BY_LIBRARY = {
    **dict.fromkeys(["accelerate", "datasets", "evaluate", "onnx", "safetensors", "torch", "transformers"], "train"),
    **dict.fromkeys(["fastapi", "httptools", "pybase64", "pydantic", "starlette", "uvicorn"], "serve"),
}


class LibraryError(ImportError):
    """A dependency is missing, or its version is incompatible."""


@contextmanager
def explain_import_errors() -> Iterator[None]:
    """Converts an ImportError of a dependency to a LibraryError."""
    try:
        yield
    except LibraryError:
        raise
    except ImportError as error:
        library = (error.name or "").partition(".")[0]
        # The cause may be a missing submodule, or one library's check of another's version.
        check_versions([library, *re.findall(r"\w+", str(error))], error)
        if not isinstance(error, ModuleNotFoundError) or library not in _EXTRA_BY_LIBRARY:
            raise
        extra = _EXTRA_BY_LIBRARY[library]
        raise LibraryError(
            f'this needs {error.name}, from the "{extra}" extra. Install it with: pip install "hf_mtslu[{extra}]" '
            f'(in a clone: pip install ".[{extra}]")'
        ) from None


def check_versions(libraries: Container[str], failure: Exception) -> None:
    """Raises a LibraryError from `failure` if one of `libraries` does not have a version that this package requires."""
    # These imports take longer than loading a model, and are needed only after a failure.
    from importlib.metadata import distributions

    from packaging.requirements import Requirement

    for line in (line for package in distributions(name=__package__) for line in package.requires or ()):
        specification = Requirement(line)
        if specification.name in libraries:
            installed = next((distribution.version for distribution in distributions(name=specification.name)), None)
            version = getattr(sys.modules.get(specification.name), "__version__", installed)
            if version and not specification.specifier.contains(version, prereleases=True):
                requirement = f"{specification.name}{specification.specifier}"
                raise LibraryError(
                    f"{specification.name} {version} is installed, and hf_mtslu needs {requirement}. "
                    f'Run: pip install "{requirement}"'
                ) from failure
