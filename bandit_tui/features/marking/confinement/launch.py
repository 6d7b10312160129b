"""Starts one of our modules in a new Python, in a folder of its own, with a clean environment."""

import json
import os
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

from bandit_tui.core.user_code.processes import start_process

PACKAGE = Path(__file__).resolve().parents[3]
_OF_THE_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/dev/urandom",
    # The rest are on macOS.
    "/System/Library",
    "/System/Volumes/Preboot/Cryptexes",
    "/private/var/db/dyld",
    "/opt/homebrew/Cellar",
    "/usr/local/Cellar",
)
_START = """
import importlib, sys, typing
sys.path.insert(0, {above_the_package!r})  # before any other copy, and only after all that its first file imports
import bandit_tui
sys.path.pop(0)
if {confines_itself}:
    import pathlib
    from bandit_tui.features.marking.confinement.linux import confine_this_process
    confine_this_process(pathlib.Path.cwd(), {readable!r})
from {module} import main
main()
"""
_MACOS_PROFILE = """
(version 1)
(deny default)
(allow process-exec (subpath {python}) (literal {executable}))
(allow file-read-metadata)
(allow file-read* file-map-executable (subpath {python}) (literal {executable}) {readable})
(allow file-read* (literal "/") (literal {above_the_package}) (literal {venv_settings}))
(allow file-read* file-write* (subpath {folder}) (literal "/dev/null"))
(allow sysctl-read (sysctl-name-regex #"^(hw|machdep)\\." #"^kern\\.(os|version|hostname|usrstack)"))
(allow signal process-info* (target self))
"""


def launch(module: str, folder: Path, confined: bool, errors: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """Run the module's `main`, with pipes to its input and output. `probe.py` checks that a confinement holds."""
    confines_itself = confined and sys.platform == "linux"
    above, readable = str(PACKAGE.parent), [str(path) for path in readable_paths()]
    start = _START.format(above_the_package=above, confines_itself=confines_itself, readable=readable, module=module)
    command = [sys.executable, "-B", "-P", "-c", start]
    if confined and sys.platform == "darwin":
        command = ["/usr/bin/sandbox-exec", "-p", macos_profile(folder), *command]
    return start_process(command, _environment(folder), folder, errors)


def _environment(folder: Path) -> dict[str, str]:
    """Return only what Python needs in order to start, with the folder as its home."""
    environment = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(folder))
    environment["PYTHONUSERBASE"] = site.getuserbase()  # which Python would otherwise look for under that HOME
    if sys.platform == "win32":
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    # An empty or relative entry would load a library from the student's folder, before the process is confined.
    libraries = [entry for entry in os.environ.get("LD_LIBRARY_PATH", "").split(":") if entry.startswith("/")]
    if libraries:
        environment["LD_LIBRARY_PATH"] = ":".join(libraries)
    return environment


def macos_profile(folder: Path) -> str:
    """Return the rules for `sandbox-exec`, which forbid all that they do not allow."""

    def quoted(path: Path | str) -> str:
        return json.dumps(os.path.realpath(path), ensure_ascii=False)

    return _MACOS_PROFILE.format(
        python=quoted(sys.base_prefix),
        executable=quoted(sys.executable),
        readable=" ".join(f"(subpath {quoted(path)})" for path in readable_paths()),
        above_the_package=quoted(PACKAGE.parent),
        venv_settings=quoted(Path(sys.prefix, "pyvenv.cfg")),
        folder=quoted(folder),
    )


def readable_paths() -> list[Path]:
    """Return the files and folders. A virtual environment's own folder is not one, since it may be the course's too."""
    of_python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    of_python += [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
    paths = [PACKAGE, *(Path(path).resolve() for path in (*of_python, *_OF_THE_SYSTEM))]
    return [path for path in dict.fromkeys(paths) if path.exists()]
