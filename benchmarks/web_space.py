"""Builds the site, and serves a folder on loopback as a plain web space would. The tests use it too."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent


def build_site(folder: Path) -> None:
    subprocess.run([sys.executable, ROOT / "tools" / "build_site.py", folder], check=True, stdout=subprocess.DEVNULL)


class WebSpace(ThreadingHTTPServer):
    """Compresses nothing, and counts the bytes of the files that it sends."""

    bytes_sent = 0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


class _Files(SimpleHTTPRequestHandler):
    server: WebSpace

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.server.bytes_sent += int(value)
        super().send_header(keyword, value)

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing."""


@contextmanager
def web_space(folder: Path) -> Iterator[WebSpace]:
    with WebSpace(("127.0.0.1", 0), partial(_Files, directory=folder)) as space:
        threading.Thread(target=space.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield space
        finally:
            space.shutdown()
