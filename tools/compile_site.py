"""Compiles the site's Python ahead of time, which would otherwise take seconds at every visit.

`build_site.py` has this run under Pyodide, since only the same Python can read what it compiles.
"""

import importlib
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

WORK = Path("/work")
NEVER_CHECKED = (1).to_bytes(4, "little") + bytes(8)  # a header by which no source is looked for


def add(archive: zipfile.ZipFile, name: str, content: bytes, compiles: bool) -> None:
    """Add a file without its time, so that the same sources give the same archive."""
    if compiles and name.endswith(".py"):
        content = MAGIC_NUMBER + NEVER_CHECKED + marshal.dumps(compile(content, name, "exec"))
        name += "c"
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=9)


def pack_packages() -> None:
    with zipfile.ZipFile(WORK / "packages.zip", "w") as archive:
        for path in sorted((WORK / "packages").rglob("*")):
            if path.is_file():
                add(archive, path.relative_to(WORK / "packages").as_posix(), path.read_bytes(), compiles=True)


def pack_standard_library() -> None:
    """Compile only the modules that the game imports, since compiled ones are larger."""
    sys.dont_write_bytecode = True
    sys.path.append(str(WORK / "packages"))
    for module in ("site_start", "tomllib"):
        importlib.import_module(module)
    used = {str(getattr(module, "__file__", "")).partition(".zip/")[2] for module in list(sys.modules.values())}
    with (
        zipfile.ZipFile(WORK / "package" / "python_stdlib.zip") as sources,
        zipfile.ZipFile(WORK / "python_stdlib.zip", "w") as archive,
    ):
        for name in sources.namelist():
            add(archive, name, sources.read(name), compiles=name in used)


pack_packages()
pack_standard_library()
