"""The program's entry point."""

import gc
import sys

from bandit_tui.cli.process import exit_at_once_on_ctrl_c, prepare_streams


def main() -> None:
    with exit_at_once_on_ctrl_c():
        gc.set_threshold(100_000)  # start-up makes many objects and no garbage; collecting took a tenth of its time
        prepare_streams()
        from bandit_tui.cli.main import run
    sys.exit(run())


if __name__ == "__main__":
    main()
