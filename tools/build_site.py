"""Builds the game as a folder of static files, which any web space can hold: python tools/build_site.py DIR

It needs pip, and Node with npm, which fetch Pyodide and the packages. Nothing is installed.
"""

import argparse
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = (ROOT / "bandit_tui" / "game" / "web" / "page", ROOT / "bandit_tui" / "features" / "site" / "page")

PYODIDE = "314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
WHEELS = {
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "msgspec==0.23.0": "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831",
    "platformdirs==4.16.0": "b1e850499b77dd0c1d949a34c72f54efa964c59e66eb94bcc9ea05ceeb33dc18",
}
UNUSED = re.compile(  # parts of the wheels that the site never loads
    r"^numpy/(.*/)?(tests|testing|f2py|include|random|fft)/|\.(pyi|a|pxd|cdx\.json)$"
    r"|^bandit_tui/.*/(page|course|lab|proof|marking|simulate|classroom|api)/"
)
BUILD_FOLDER = re.compile(r"build-[0-9a-f]{12}")
NOTICE = f"""This folder holds Pyodide {PYODIDE} (https://pyodide.org), under the Mozilla Public License 2.0,
and with it CPython, under the Python Software Foundation License.
The licences of NumPy, msgspec and platformdirs are in packages.zip.
"""


class BuildError(Exception):
    pass


def run(*command: str | Path, folder: Path) -> None:
    program = shutil.which(command[0])
    if program is None:
        raise BuildError(f"{command[0]} was not found; install Node.js, which brings node and npm")
    ran = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if ran.returncode:
        raise BuildError(f"{' '.join(map(str, command))} failed:\n{ran.stderr[-2_000:]}")


def fetch_pyodide(work: Path) -> None:
    """Unpack Pyodide into the folder `package`."""
    run("npm", "pack", "--prefer-offline", f"pyodide@{PYODIDE}", folder=work)
    archive = work / f"pyodide-{PYODIDE}.tgz"
    if hashlib.sha256(archive.read_bytes()).hexdigest() != PYODIDE_SHA256:
        raise BuildError(f"{archive.name} does not have the checksum that is pinned")
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11 has it from 3.11.4 on
        files.extractall(work)


def fetch_packages(work: Path) -> Path:
    """Unpack this checkout and the packages that it needs into the folder `packages`, and return the game's wheel."""
    pins = "".join(f"{wheel} --hash=sha256:{checksum}\n" for wheel, checksum in WHEELS.items())
    (work / "pins.txt").write_text(pins, encoding="utf-8")
    pip = (sys.executable, "-m", "pip")
    for_pyodide = ("--platform", PLATFORM, "--python-version", PYTHON, "--only-binary", ":all:")
    run(*pip, "download", "--no-deps", "--require-hashes", "-r", "pins.txt", *for_pyodide, folder=work)
    run(*pip, "wheel", "--no-deps", ROOT, folder=work)
    for wheel in work.glob("*.whl"):
        with zipfile.ZipFile(wheel) as files:
            files.extractall(work / "packages", [name for name in files.namelist() if not UNUSED.search(name)])
    (ours,) = work.glob("bandit_tui-*.whl")
    start = f"from bandit_tui.features.site.visit import Visit\n\nvisit = Visit({ours.name!r})\n"
    (work / "packages" / "site_start.py").write_text(start, encoding="utf-8")
    return ours


def files_of_the_build(work: Path) -> dict[str, bytes]:
    """Return the content of each file that the page loads, by its name."""
    pyodide = work / "package"
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    page = [path for folder in PAGES for path in folder.iterdir() if path.suffix in (".js", ".css", ".svg")]
    return {
        **{path.name: path.read_bytes() for path in sorted(page) if path.name != "service-worker.js"},
        "pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),  # many a web space does not know the type of .mjs
        "pyodide.asm.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.wasm.bin": gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes(), mtime=0),
        "pyodide-lock.json": json.dumps(lock).encode(),
        "python_stdlib.zip": (work / "python_stdlib.zip").read_bytes(),
        "packages.zip": (work / "packages.zip").read_bytes(),
        "NOTICE.txt": NOTICE.encode(),
    }


def front_page(folder: str) -> str:
    """Return the class's page, with its files in the build's folder, and the game explained until Python is there."""
    page = (PAGES[0] / "index.html").read_text(encoding="utf-8")
    page = re.sub(r'(href|src)="', rf'\1="{folder}/', page)
    policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'wasm-unsafe-eval'" />"""
    loading = (PAGES[1] / "loading.html").read_text(encoding="utf-8")
    page = page.replace("The game is loading.", "The game is loading. The first visit fetches about 12 MB.")
    return page.replace("<title>", f"{policy}\n    <title>").replace('<p id="start"', f'{loading}<p id="start"')


def check_that_it_may_hold_the_site(site: Path) -> None:
    index = site / "index.html"
    if site.exists() and not site.is_dir():
        raise BuildError(f"{site} is a file; give a folder")
    if index.exists() and not BUILD_FOLDER.search(index.read_text(encoding="utf-8", errors="replace")):
        raise BuildError(f"{index} is another page, and is never overwritten; give another folder")


def write_site(site: Path, files: dict[str, bytes], wheel: Path) -> None:
    """Write a build into a folder that is named by its content, point the page at it, and then remove older builds."""
    checksum = hashlib.sha256(b"".join([*files.values(), front_page("").encode()]))
    folder = f"build-{checksum.hexdigest()[:12]}"
    (site / folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (site / folder / name).write_bytes(content)
    shutil.copyfile(wheel, site / wheel.name)
    page = front_page(folder)
    build = json.dumps({"folder": folder, "files": list(files), "page": page})
    worker = (PAGES[1] / "service-worker.js").read_text(encoding="utf-8")
    (site / "service-worker.js").write_text(f"const BUILD = {build};\n{worker}", encoding="utf-8")
    (site / "index.html").write_text(page, encoding="utf-8")
    for older in site.iterdir():
        if BUILD_FOLDER.fullmatch(older.name) and older.name != folder:
            shutil.rmtree(older)


def build(site: Path) -> None:
    check_that_it_may_hold_the_site(site)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        fetch_pyodide(work)
        wheel = fetch_packages(work)
        run("node", ROOT / "tools" / "compile_site.mjs", work, folder=work)
        write_site(site, files_of_the_build(work), wheel)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", metavar="DIR", type=Path, help="where the site goes; an earlier build there is replaced"
    )
    site = parser.parse_args().folder
    try:
        build(site)
    except (BuildError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(f"Built {site}. To try it, run this command and open http://localhost:8000")
    print(f"  python -m http.server --bind 127.0.0.1 -d {site}")
