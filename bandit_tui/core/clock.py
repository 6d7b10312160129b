"""The time, and the player's own calendar day."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

LOCAL_ZONE: tzinfo | None = None  # None is the computer's own


def now() -> datetime:
    return datetime.now(UTC)


def day_of(moment: datetime) -> date:
    """Return the date that the player's calendar shows at this moment."""
    return moment.astimezone(LOCAL_ZONE).date()


def today() -> date:
    return day_of(now())


def until_tomorrow() -> timedelta:
    midnight = datetime.combine(today() + timedelta(days=1), time(), LOCAL_ZONE)
    return midnight.astimezone(UTC) - now()
