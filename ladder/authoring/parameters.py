"""The values that `tune` may give to each of a bot's parameters."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ladder.config import scalars
from ladder.config.bots import as_typed
from ladder.config.reader import Reader
from ladder.config.yaml_tree import parse
from ladder.core.errors import Problems, UsageError, listed

_MOST_PARAMETERS, _MOST_CHOICES = 30, 50
_LARGEST = 1e15
_STEPS = 1000  # into which a span is rounded, at least, so that its values can be read and typed
_EXAMPLES = "write NAME=1..6 for whole numbers, NAME=0.1..2.0 for any, or NAME=a,b,c for choices"


class Span(NamedTuple):
    """Numbers from `low` to `high`. A place along it is from 0 to 1."""

    low: float
    high: float
    is_whole: bool

    @property
    def is_logarithmic(self) -> bool:
        return self.low > 0 and self.high >= 100 * self.low

    def value_at(self, place: float) -> float:
        low, high = self._ends()
        place = min(1.0, max(0.0, place))
        value = low * (high / low) ** place if self.is_logarithmic else low + place * (high - low)
        if self.is_whole:
            return round(min(self.high, max(self.low, value)))
        digits = -math.floor(math.log10((value if self.is_logarithmic else high - low) / _STEPS))
        return min(self.high, max(self.low, round(value, digits)))

    def place_of(self, value: float) -> float:
        low, high = self._ends()
        return math.log(value / low, high / low) if self.is_logarithmic else (value - low) / (high - low)

    def _ends(self) -> tuple[float, float]:
        """The first and the last whole number get as much room as any other."""
        return self.low - self.is_whole / 2, self.high + self.is_whole / 2


Values = Span | list[Any]  # or else the choices


def read_parameters(texts: Sequence[str]) -> dict[str, Values]:
    """From the command line, where each is as `c=0.1..2.0`."""
    found: dict[str, Values] = {}
    for text in texts:
        name, equals, values = (part.strip() for part in text.partition("="))
        if not (equals and name):
            raise UsageError(f"--param {text}: {_EXAMPLES}")
        if name in found:
            raise UsageError(f"--param {name} is given twice; keep one")
        found[name] = read_values(name, values)
    return found


def read_values(name: str, given: object) -> Values:
    """From text, or in Python from a tuple of two bounds, a range, or a list of choices."""
    if isinstance(given, str):
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "text", given)
        if "..." in unquoted:
            raise UsageError(f"{name}={given} has three dots; write two, and a 0 before a decimal point")
        if re.fullmatch(r"\s*(\(.*\)|[\[{][^\]}]*[\]}])\s*", given):
            raise UsageError(f"{name}={given} is in brackets; leave those out, and {_EXAMPLES}")
        if bounds := re.fullmatch(r"([^,]*?)\s*\.\.\s*([^,]*)", unquoted):
            given = tuple(map(scalars.guess, bounds.groups()))
        elif ".." in unquoted:
            raise UsageError(
                f"{name}={given} has a comma in its span; write decimals with a point,"
                f" and give each parameter its own --param"
            )
        else:
            given = _read_choices(name, given)
    given = _without_numpy(given)
    if isinstance(given, range):
        given = (given[0], given[-1]) if len(given) > 1 and given.step == 1 else list(given)
    if isinstance(given, tuple):
        return _span(name, given)
    if isinstance(given, list) and 2 <= len(given) <= _MOST_CHOICES:
        different = {_as_json(name, choice) for choice in given}
        if len(different) == len(given):
            return given
    raise UsageError(f"{name} needs a span, or from 2 to {_MOST_CHOICES} different choices; {_EXAMPLES}")


def _read_choices(name: str, text: str) -> object:
    """Each is read as it would be in a config's `params`, or after a bot's name."""
    problems = Problems()
    try:
        node = parse(f"[{text}]", f"{name}={text}", problems, with_lines=False)
    except UsageError:
        cure = "put one comma between choices, and quotes around any that has a sign such as # or *"
        raise UsageError(f"{name}={text} cannot be read; {cure}") from None
    if isinstance(node.value, list) and any(one.value == "None" and not one.quoted for one in node.value):
        raise UsageError(f"{name}={text} has None; write null for Python's None, or put quotes around a text")
    choices = Reader(Path(), problems).read(node, Any, name)
    problems.check()
    return choices


def _as_json(name: str, choice: object) -> str:
    """Refuses a choice that JSON would change, or the results would name a value that the bot never had."""
    try:
        arrived = json.loads(json.dumps(choice, allow_nan=False))
    except (TypeError, ValueError):
        cure = "give finite numbers, text, True, False, None, or lists and dicts of those"
        raise UsageError(f"{name} has the choice {choice!r}, which cannot be sent as JSON; {cure}") from None
    if repr(arrived) != repr(choice):
        raise UsageError(
            f"{name} has the choice {choice!r}, which JSON would turn into {arrived!r}; give it in that form"
        )
    return json.dumps(choice, sort_keys=True)


def _without_numpy(given: object) -> object:
    """Arrays become lists, and NumPy's numbers Python's, since params are sent as JSON."""
    if isinstance(given, tuple | list):
        return (tuple if isinstance(given, tuple) else list)(map(_without_numpy, given))
    if isinstance(given, dict):
        return {_without_numpy(key): _without_numpy(value) for key, value in given.items()}
    return given.tolist() if isinstance(given, np.ndarray | np.generic) else given


def _span(name: str, bounds: tuple[Any, ...]) -> Span:
    if len(bounds) != 2 or not all(type(one) in (int, float) and abs(one) <= _LARGEST for one in bounds):
        raise UsageError(f"{name} needs two numbers as its bounds, or a list of choices; {_EXAMPLES}")
    low, high = bounds
    if not low < high:
        raise UsageError(
            f"{name} goes from {low} to {high}; give the lower bound first, and then a higher one"
        )
    is_whole = type(low) is type(high) is int
    return Span(low, high, True) if is_whole else Span(float(low), float(high), False)


def as_choices(values: Values) -> list[Any] | None:
    """Every value, if there are few enough."""
    if not isinstance(values, Span):
        return values
    is_short = values.is_whole and values.high - values.low < _MOST_CHOICES
    return list(range(int(values.low), int(values.high) + 1)) if is_short else None


def in_words(values: Values) -> str:
    if not isinstance(values, Span):
        return listed(list(map(as_typed, values)))
    return f"{'whole numbers' if values.is_whole else 'any number'} from {values.low} to {values.high}"


def check_count(parameters: dict[str, Values]) -> None:
    if not 1 <= len(parameters) <= _MOST_PARAMETERS:
        raise UsageError(f"give from 1 to {_MOST_PARAMETERS} parameters to tune; {_EXAMPLES}")
