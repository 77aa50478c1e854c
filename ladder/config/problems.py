"""The mistakes in a config."""

from ladder.core.errors import UsageError

_MAX_SHOWN = 40


class Problems:
    """Collects what is wrong, so that the user hears it all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, where: str, key: str, why: str) -> None:
        self.found.append(f"{where}: {key}: {why}" if key else f"{where}: {why}")

    def check(self) -> None:
        """Raise UsageError if there are any."""
        found = list(dict.fromkeys(self.found))
        if len(found) > _MAX_SHOWN:
            raise UsageError(*found[:_MAX_SHOWN], f"and {len(found) - _MAX_SHOWN} more")
        if found:
            raise UsageError(*found)
