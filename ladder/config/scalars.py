"""Read single values the way that people write them. Each raises ValueError with the cure."""

import math
import re
from decimal import Decimal
from pathlib import Path

_NUMBER = r"[-+]?(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]{1,3})?"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SECONDS = {
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), Decimal(1)),
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), Decimal("0.001")),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), Decimal(60)),
    **dict.fromkeys(("h", "hr", "hour", "hours"), Decimal(3600)),
    **dict.fromkeys(("d", "day", "days"), Decimal(86_400)),
    **dict.fromkeys(("week", "weeks"), Decimal(604_800)),
}
# MB and MiB are the same here: nobody who writes 512MB of memory means 488 MiB.
_BYTES = {"": Decimal(1), "b": Decimal(1)} | {
    prefix + ending: Decimal(1024**power)
    for power, prefix in enumerate("kmgt", 1)
    for ending in ("", "b", "ib")
}


def _quantity(text: str, units: dict[str, Decimal], wanted: str) -> Decimal:
    match = re.fullmatch(rf"({_NUMBER})\s*([a-z]*)", text.strip().lower()) if len(text) < 100 else None
    if not match or match[2] not in units:
        raise ValueError(f"{text[:60]!r} is not {wanted}")
    return Decimal(match[1].replace("_", "")) * units[match[2]]


def number(text: str) -> float:
    return float(_quantity(text, {"": Decimal(1)}, "a number; write one such as 0.5"))


def payoff(text: str) -> float:
    if text.strip().endswith("%"):
        cure = "write a payoff such as 0.5, or add `rating: batch` to go by who wins"
        raise ValueError(f"{text[:60]!r} is a share, but this ladder goes by payoffs; {cure}")
    return number(text)


def integer(text: str) -> int:
    wanted = "a whole number; write one such as 5000"
    value = _quantity(text, {"": Decimal(1)}, wanted)
    # 5.000 is five to some and five thousand to others.
    if value != value.to_integral_value() or re.fullmatch(r"\s*\d+\.000\s*", text):
        raise ValueError(f"{text[:60]!r} is not {wanted}")
    return int(value)


def seconds(text: str) -> float:
    return float(_quantity(text, _SECONDS, "a duration; write one such as 500ms, 2s or 5h"))


def size(text: str) -> int:
    return int(_quantity(text, _BYTES, "a size; write one such as 512MB or 1GB"))


def share(text: str) -> float:
    digits = text.strip().removesuffix("%")
    wanted = "a share; write one such as 90% or 0.9"
    value = _quantity(digits, {"": Decimal(1 if digits == text.strip() else "0.01")}, wanted)
    if not 0 <= value <= 1:
        raise ValueError(f"{text[:60]!r} is not {wanted}")
    return float(value)


def boolean(text: str) -> bool:
    if (word := text.strip().lower()) not in _BOOLEANS:
        raise ValueError(f"{text[:60]!r} is neither true nor false; write one of them")
    return _BOOLEANS[word]


def keyword(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip().lower())


def path(text: str) -> Path:
    if re.search(r"[\0-\x1f]", text.strip()):
        cure = "inside double quotes a backslash is an escape, so write the path with /"
        raise ValueError(f"{text[:60]!r} has a control character; {cure}")
    try:
        return Path(text.strip().replace("\\", "/")).expanduser()
    except RuntimeError:
        raise ValueError(f"the home folder in {text[:60]!r} is unknown; write the whole path") from None


def number_text(value: float) -> str:
    """What `guess` reads as this number or boolean."""
    return str(value).replace("inf", ".inf").replace("nan", ".nan")


def guess(text: str) -> bool | int | float | str:
    """An unquoted value whose type nothing declares, such as a bot's parameter."""
    word = text.lower()
    if word in _BOOLEANS:
        return _BOOLEANS[word]
    if word.lstrip("+-") == ".inf":
        return -math.inf if word[0] == "-" else math.inf
    if word == ".nan":
        return math.nan
    if len(text) < 100 and re.fullmatch(_NUMBER, text):
        digits = text.replace("_", "")
        return int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    return text
