"""Dates and times, as people type them and as platforms write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

DAY = 86_400  # seconds

_EXAMPLE = "2027-03-01 17:00 +01:00"
_ZONE_NAME = re.compile(r"\s+([A-Za-z]+(?:/[\w+-]+)+|UTC|Z)$")
_OFFSET = re.compile(r"\s+(?:UTC|GMT)?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?$")
_CLOCK = re.compile(r"\d:\d\d|\d\s*[ap]\.?m\b", re.IGNORECASE)
_END_OF_DAY = time(23, 59, 59)


def now() -> datetime:
    return datetime.now(UTC)


def read_time(text: str, *, is_deadline: bool = False) -> datetime:
    """The result has a time zone only if the text names one. Raises ValueError, with the cure.

    A deadline may be a date alone, which means the end of that day.
    """
    written, zone = _without_zone(text.strip())
    found = _parsed(written) if len(written) < 100 else None
    has_clock = bool(_CLOCK.search(written))
    is_whole_day = is_deadline and not has_clock and len(re.findall(r"\d+", written)) <= 3
    if not found or not (has_clock or is_whole_day) or not 1970 < found.year < 3000:
        raise ValueError(f"{text[:60]!r} is not a date and time; write one such as {_EXAMPLE}")
    if is_whole_day:
        found = datetime.combine(found.date(), _END_OF_DAY, found.tzinfo)
    return found.replace(tzinfo=found.tzinfo or zone)


def read_deadline(text: str) -> datetime:
    """For a config, which must mean the same moment on every machine."""
    deadline = read_time(text, is_deadline=True)
    if not deadline.tzinfo:
        cure = f"add one, as in {_EXAMPLE} or 2027-03-01 17:00 Europe/Berlin"
        raise ValueError(f"{text[:60]!r} has no time zone; {cure}")
    return deadline


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time that names no zone is taken to be in this one, or else in the machine's own."""
    if zone and not moment.tzinfo:
        return moment.replace(tzinfo=zone)
    return moment.astimezone(zone) if zone or not moment.tzinfo else moment


def time_text(moment: datetime) -> str:
    offset = moment.strftime("%z")
    clock = moment.strftime("%Y-%m-%d %H:%M:%S").removesuffix(":00")
    return f"{clock} {offset[:3]}:{offset[3:5]}" if offset else clock


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    if offset := _OFFSET.search(text[:200]):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return text[: offset.start()], timezone(span if offset[1] == "+" else -span)
    if not (named := _ZONE_NAME.search(text[:200])):
        return text, None
    if "/" not in named[1]:
        return text[: named.start()], UTC
    try:
        return text[: named.start()], ZoneInfo(named[1])
    except (KeyError, ValueError, OSError):
        cure = "write one such as Europe/Berlin, or an offset such as +01:00"
        raise ValueError(f"{named[1][:60]!r} is not a time zone; {cure}") from None


def _parsed(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    import dateparser  # noqa: PLC0415 (slow to load, and a time in ISO form does without it)

    orders = ["YMD"] if re.match(r"\d{4}", text) else ["DMY"] if re.match(r"\d+\.", text) else ["DMY", "MDY"]
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    readings = {dateparser.parse(text, settings=settings | {"DATE_ORDER": order}) for order in orders} - {
        None
    }
    if len(readings) > 1:
        raise ValueError(f"in {text[:60]!r}, the day or the month could come first; write it as {_EXAMPLE}")
    # The library's own zones cannot be stored, so the offset stands for them.
    return datetime.fromisoformat(readings.pop().isoformat()) if readings else None
