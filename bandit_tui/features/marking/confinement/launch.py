"""Starts one of our modules in a new Python, in a folder of its own, with a clean environment."""

import json
import os
import site
import subprocess
import sys
from pathlib import Path

from bandit_tui.core.user_code.processes import start_process
from bandit_tui.features.marking.confinement.readable import PACKAGE, readable_paths

_START = """
import sys
sys.path.append({above_the_package!r})
import bandit_tui
sys.path.pop()
if {confines_itself}:
    import pathlib
    from bandit_tui.features.marking.confinement.linux import confine_this_process
    confine_this_process(pathlib.Path.cwd())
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
    start = _START.format(
        above_the_package=str(PACKAGE.parent), confines_itself=confined and sys.platform == "linux", module=module
    )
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
