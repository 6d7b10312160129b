"""Where a game went, and how to get back to it."""

import shlex

from bandit_tui.play.recorder import SaveStatus
from bandit_tui.storage.folder import short_name


def save_messages(status: SaveStatus) -> list[str]:
    messages = []
    if status.trouble:
        messages.append(f"Could not write {status.path}: {status.trouble}. Rounds not saved: {status.unsaved:,}.")
    if status.saved:
        name = shlex.quote(short_name(status.path))
        messages += [f"Saved to {status.path}", f"  bandit-tui replay {name}"]
        if status.resumable:
            messages.append(f"  bandit-tui resume {name}")
    return messages
