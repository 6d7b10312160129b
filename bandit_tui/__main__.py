"""The program's entry point."""

import gc
import io
import sys

from bandit_tui.cli.main import run


def main() -> None:
    gc.set_threshold(100_000)  # start-up makes many objects and no garbage; collecting took a tenth of its time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON and CSV are UTF-8 whatever the locale
    sys.exit(run())


if __name__ == "__main__":
    main()
