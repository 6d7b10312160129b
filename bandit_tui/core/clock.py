"""The time. A day is the same all over the world: it is UTC's."""

from datetime import UTC, date, datetime, time, timedelta


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    return now().date()


def until_tomorrow() -> timedelta:
    moment = now()
    midnight = datetime.combine(moment.date() + timedelta(days=1), time(), UTC)
    return midnight - moment
