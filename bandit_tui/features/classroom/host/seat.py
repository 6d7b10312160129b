"""The process that `host` starts for each browser."""

import os

from bandit_tui.kit.cli.process import collect_garbage_seldom, keep_what_is_loaded


def main() -> None:
    collect_garbage_seldom()
    import msgspec

    from bandit_tui.features.classroom.host.seat_app import SeatApp
    from bandit_tui.features.classroom.model.room import ORDER_VARIABLE, SeatOrder

    app = SeatApp(msgspec.json.decode(os.environ[ORDER_VARIABLE], type=SeatOrder))
    keep_what_is_loaded()
    try:
        app.run()
    finally:
        app.close_game()


if __name__ == "__main__":
    main()
