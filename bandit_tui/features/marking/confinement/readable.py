"""What a confined process may read outside its own folder: Python, its libraries, and what they need of the system."""

import site
import sys
import sysconfig
from pathlib import Path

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


def readable_paths() -> list[Path]:
    """Return the files and folders. A virtual environment's own folder is not one, since it may be the course's too."""
    of_python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    of_python += [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
    paths = [PACKAGE, *(Path(path).resolve() for path in (*of_python, *_OF_THE_SYSTEM))]
    return [path for path in dict.fromkeys(paths) if path.exists()]
