"""The limits that `ulimit` shows. Not for Windows."""

import os
import resource
import sys
from contextlib import suppress


def _number(limit: int) -> int:
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def most_threads() -> int:
    """For all of this user's programs together."""
    return _number(resource.getrlimit(resource.RLIMIT_NPROC)[0])


def spare_files(wanted: int) -> int:
    """How many more this process may open, having raised its limit as far as it needs and may."""
    in_use = len(os.listdir("/dev/fd"))
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if _number(soft) < in_use + wanted:
        with suppress(OSError, ValueError):  # macOS has a ceiling of its own
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(in_use + wanted, _number(hard)), hard))
    return _number(resource.getrlimit(resource.RLIMIT_NOFILE)[0]) - in_use
