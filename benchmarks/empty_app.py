"""The baseline: a Textual app that shows one number, and adds one to it at each key."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Empty(App[None]):
    presses = 0

    def compose(self) -> ComposeResult:
        yield Static("ready")

    def on_key(self) -> None:
        self.presses += 1
        self.query_one(Static).update(f"pressed {self.presses}", layout=False)


if __name__ == "__main__":
    Empty().run()
