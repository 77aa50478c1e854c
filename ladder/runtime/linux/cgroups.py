"""Find the control groups that bound this process, such as a container's."""

from contextlib import suppress
from pathlib import Path

_TOP = Path("/sys/fs/cgroup")


def folders(controller: str) -> list[Path]:
    """Its own groups and all above them, of both versions. In a container, only the topmost may exist."""
    found = [_TOP, _TOP / controller]
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # version 2 names none
                top, own = _TOP / controller if controllers else _TOP, Path(path.lstrip("/"))
                found += [top / group for group in (own, *own.parents)]
    return found
