"""How often a visitor may ask for what is slow, or changes something."""

import threading
import time
from typing import Any

from flask import Flask, request
from flask_limiter import Limiter
from limits.storage import Storage

from ladder.web.hosted.visitors import Visitors

# For each entrant, and for anyone else by their address. A class may share one address.
_RATES = {
    "match_list": "60/minute",
    "replay": "600/minute",
    "kit": "300/minute",
    "begin": "30/minute",
    "entrance.enter": "600/minute",
    "entrance.join": "600/minute",
    "entrant.page": "600/minute",
    "entrant.log": "600/minute",
    "entrant.download": "60/minute",
    "entrant.upload": "120/minute",
    "entrant.restore": "100/day",
    "entrant.withdraw": "100/day",
    "api.upload": "120/minute",
    "api.log": "600/minute",
}
_RATE_IN_ALL = "200/second"  # for an entrant's own pages and the API together
_SECONDS_BETWEEN_SWEEPS = 60


def limit_rates(app: Flask, visitors: Visitors) -> Limiter:
    def visitor() -> str:
        return f"bot {bot}" if (bot := visitors.bot()) else f"at {request.remote_addr}"

    limiter = Limiter(
        visitor,
        app=app,
        storage_uri="locked-memory://",
        application_limits=[_RATE_IN_ALL],
        application_limits_exempt_when=lambda: not (request.blueprint and visitors.bot()),
    )
    for endpoint, rate in _RATES.items():
        view: Any = app.view_functions[endpoint]
        app.view_functions[endpoint] = limiter.limit(rate)(view)
    return limiter


class _LockedMemory(Storage):
    """The library's own memory storage races with its timer, and fails requests when threads are busy."""

    STORAGE_SCHEME = ["locked-memory"]  # noqa: RUF012
    base_exceptions = ValueError

    def __init__(self, uri: str | None = None, **options: Any) -> None:
        super().__init__(uri, **options)
        self._lock, self._swept_at = threading.Lock(), time.time()
        self._windows: dict[str, tuple[int, float]] = {}  # each with its count, and when it ends

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self._lock:
            if (now := time.time()) - self._swept_at > _SECONDS_BETWEEN_SWEEPS:
                self._windows = {name: one for name, one in self._windows.items() if one[1] > now}
                self._swept_at = now
            count = self.get(key)
            self._windows[key] = count + amount, self.get_expiry(key) if count else now + expiry
            return count + amount

    def get(self, key: str) -> int:
        count, end = self._windows.get(key, (0, 0))
        return count if end > time.time() else 0

    def get_expiry(self, key: str) -> float:
        return self._windows.get(key, (0, time.time()))[1]

    def clear(self, key: str) -> None:
        self._windows.pop(key, None)

    def reset(self) -> None:
        self._windows = {}

    def check(self) -> bool:
        return True
