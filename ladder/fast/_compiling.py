"""How the kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

from ladder.core.hashing import short_hash

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = short_hash(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def compiled(function: F) -> F:
    """For a function that allocates nothing, and so can do without Numba's slow reference counting."""
    return cast(F, njit(_nrt=False, nogil=True, error_model="numpy")(function))


def kept(function: F) -> F:
    """As `compiled`, for one that is called from outside. Its machine code is kept on disk, if it can be."""
    # Numba names its cache by this. It sees a change in the function's own file, but not in what that calls.
    function.__qualname__ += f"_{_SOURCES}"
    dispatcher: Any = compiled(function)
    with suppress(RuntimeError):  # there is nowhere to write
        dispatcher.enable_caching()
    return cast(F, dispatcher)
