#!/usr/bin/env bash
# Runs the tests of this checkout on Windows' Python, under Wine. Arguments go to pytest.
#
# It needs x86-64 Linux with wine, micromamba, and python3 with pip.
#   WINE_SCRATCH    the folder that keeps Python and Wine's files between runs
#   NUMPY_VERSION   such as 1.26.4, whose default integer has 32 bits on Windows; otherwise the newest
#
# Wine does not enforce Windows' file locks, and its console says nothing about how the screen looks.
set -euo pipefail
cd "$(dirname "$0")/.."

python_version=3.11 # on 3.12, Wine itself fails two tests
scratch=$(realpath -m "${WINE_SCRATCH:-${XDG_CACHE_HOME:-$HOME/.cache}/bandit-tui-wine}")
python_home=$scratch/python-numpy-${NUMPY_VERSION:-newest}

install_python() {
    rm -rf "$python_home"
    micromamba create -q -y -p "$python_home" --platform win-64 -c conda-forge "python=$python_version"
    rm -rf "${python_home:?}/lib" # it hides Lib/ from Windows

    # pip reads environment markers for this system, so it would leave out cffi and colorama.
    python3 -m pip install -q --target "$python_home/Lib/site-packages" --no-compile \
        --platform win_amd64 --python-version "$python_version" --only-binary=:all: \
        ".[test]" cffi colorama "numpy${NUMPY_VERSION:+==$NUMPY_VERSION}"
    rm -r "$python_home/Lib/site-packages/bandit_tui" # the checkout is tested, not a copy
    cp pyproject.toml "$python_home/installed-for.toml"
}

set_up_wine() {
    wineboot -i
    wine winecfg -v win10
    touch "$WINEPREFIX/ready"
}

for program in wine micromamba python3; do
    if ! command -v "$program" >/dev/null; then
        echo "$0 needs $program on the path" >&2
        exit 2
    fi
done

mkdir -p "$scratch"
if ! cmp -s pyproject.toml "$python_home/installed-for.toml"; then
    install_python
fi

export WINEPREFIX=$scratch/prefix
export WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml=' # or Wine offers to download Mono and Gecko
if [[ ! -e $WINEPREFIX/ready ]]; then
    set_up_wine
fi

WINEDLLOVERRIDES+=';winedbg.exe=d' # a crash must not wait for a debugger
WINEDLLOVERRIDES+=';ucrtbase=n,b'  # Microsoft's C library, which comes with Python, in place of Wine's
WINEPATH="$(winepath -w "$python_home");$(winepath -w "$python_home/Library/bin")"
PYTHONPATH=$(winepath -w "$PWD")
PYTHONPYCACHEPREFIX=$(winepath -w "$scratch/bytecode")
export WINEPATH PYTHONPATH PYTHONPYCACHEPREFIX

# Under Wine, Python needs its output to be a pipe.
wine "$python_home/python.exe" -m pytest -n0 "$@" </dev/null 2>&1 | cat
