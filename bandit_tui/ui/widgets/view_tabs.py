"""Tabs in a screen's title line."""

from collections.abc import Mapping

from textual.widgets import Tab, Tabs


class ViewTabs(Tabs, can_focus=False):
    """They never take the focus, since the arrow keys have other work. A screen binds Tab to the next one."""

    def __init__(self, labels: Mapping[str, str], first: str | None = None) -> None:
        self._first = first or next(iter(labels))
        super().__init__(*(Tab(label, id=view) for view, label in labels.items()), active=self._first)
        self.styles.width = sum(len(label) + 2 for label in labels.values()) + 1

    @property
    def view(self) -> str:
        return self.active or self._first
