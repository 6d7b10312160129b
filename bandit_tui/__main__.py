"""The program's entry point."""

import sys

from bandit_tui.kit.cli.process import collect_garbage_seldom, exit_at_once_on_ctrl_c, prepare_streams


def main() -> None:
    with exit_at_once_on_ctrl_c():
        collect_garbage_seldom()
        prepare_streams()
        from bandit_tui.app.main import run
    sys.exit(run())


if __name__ == "__main__":
    main()
