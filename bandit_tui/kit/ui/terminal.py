"""Running the app in a real terminal, and leaving that terminal as it was."""

import asyncio
import codecs
import os
import signal
import sys

from bandit_tui.kit.ui.app import BaseApp

_WATCH = 0.5  # seconds between two looks at whether the terminal is still there


def unusable() -> str | None:
    """Return why the app cannot run here, or None if it can."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return "there is no terminal"
    if os.environ.get("TERM") in ("dumb", "unknown"):
        return f"this terminal cannot draw (TERM={os.environ['TERM']})"
    if codecs.lookup(sys.stderr.encoding).name != "utf-8":
        return f"this terminal's encoding is {sys.stderr.encoding}, not UTF-8"
    return None


def run(app: BaseApp) -> int:
    """Run the app in this terminal, and return the exit code."""
    try:
        return asyncio.run(run_in_loop(app))
    finally:
        app.close_down()


async def run_in_loop(app: BaseApp) -> int:
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, app.quit_in_turn, 128 + number)
    watcher = asyncio.create_task(_leave_with_the_terminal(app))
    await app.run_async()
    watcher.cancel()
    return app.return_code or 0


async def _leave_with_the_terminal(app: BaseApp) -> None:
    """Quit when the terminal closes. That can happen without a SIGHUP, and Textual would then spin."""
    while os.isatty(0):
        await asyncio.sleep(_WATCH)
    app.quit_in_turn(1)
