"""Reads the Python code in someone's file or notebook."""

import json
from pathlib import Path

from bandit_tui.core.errors import BanditError
from bandit_tui.storage.files import os_cause


def python_source(path: Path) -> bytes:
    """Return the code of a .py file, or of a notebook's code cells."""
    try:
        content = path.read_bytes()
        if path.suffix.lower() != ".ipynb":
            return content
        cells = json.loads(content)["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code").encode()
    except OSError as error:
        raise BanditError(os_cause(error)) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BanditError("this is not a notebook that can be read") from None
