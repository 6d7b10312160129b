"""The current time and date, in UTC, so that a day is the same all over the world."""

from datetime import UTC, date, datetime, time, timedelta


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    return now().date()


def until_tomorrow() -> timedelta:
    moment = now()
    midnight = datetime.combine(moment.date() + timedelta(days=1), time(), UTC)
    return midnight - moment
