"""Keep a runner going beside the web process, and know how it is doing."""

import tempfile
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.core.times import now
from ladder.hosting.news import NewResults, News, Notice, State, warning_of
from ladder.runtime.build.build_folder import remove_folder
from ladder.runtime.helper_process import HelperProcess

_LONGEST_PAUSE = 30
_FAILURE_IS_NEWS = timedelta(minutes=10)
_SECONDS_TO_STOP = 10


def pause_after(failures: int) -> float:
    """The seconds to wait before trying again what has failed so many times in a row."""
    return float(min(_LONGEST_PAUSE, 2 ** min(failures - 1, 10)))


class Supervisor:
    def __init__(self, config: Config, on_results: Callable[[], None], organiser: ProgressListener) -> None:
        self._config, self._on_results, self._organiser = config, on_results, organiser
        self._state = State("well")
        self._failed_at: datetime | None = None
        self._failures = 0
        self._runner: HelperProcess[News] | None = None
        self._is_closed, self._starting = threading.Event(), threading.Lock()
        self._thread = threading.Thread(target=self._keep_going, daemon=True)

    def start(self) -> None:
        """Call it only once `close` is sure to follow, since Ctrl-C can come before it returns."""
        self._thread.start()

    def close(self) -> None:
        with self._starting:
            self._is_closed.set()
            if self._runner:
                self._runner.stop()
        if self._thread.is_alive():
            self._thread.join(_SECONDS_TO_STOP)

    def words(self) -> str:
        """For any visitor, so they give no reason. They are empty while all is well."""
        if self._state.value == "failed":
            return "The runner has failed, and is being started again. Uploads are kept until it is back."
        sentences = ["Play begins once there are enough bots."] if self._state.value == "too few bots" else []
        if self._failed_at and now() - self._failed_at < _FAILURE_IS_NEWS:
            sentences.append(f"The runner failed at {self._failed_at:%H:%M} UTC, and was started again.")
        return " ".join(sentences)

    def _keep_going(self) -> None:
        while not self._is_closed.is_set():
            try:
                self._follow_a_runner()
            except OSError as error:
                self._hear(warning_of(error))
            if not self._is_closed.is_set():
                self._hear(State("failed"))
                self._is_closed.wait(pause_after(self._failures))

    def _follow_a_runner(self) -> None:
        temporary = tempfile.mkdtemp(prefix="ladder-")  # whichever process outlives the other removes it
        try:
            with self._starting:
                if self._is_closed.is_set():
                    return
                self._runner = HelperProcess("ladder.hosting.runner", (self._config, temporary), News)
            for news in self._runner.news():
                self._hear(news)
            if (status := self._runner.exit_status()) < 0:
                self._hear(Notice([f"Warning: The runner was killed by signal {-status}."]))
        finally:
            remove_folder(Path(temporary))

    def _hear(self, news: News) -> None:
        match news:
            case Notice(lines):
                for line in lines:
                    self._organiser.notify(line)
            case NewResults():
                self._on_results()
            case State("failed"):
                self._state, self._failed_at, self._failures = news, now(), self._failures + 1
                self._organiser.notify("Warning: The runner has failed, and is being started again.")
            case State():
                self._state, self._failures = news, 0
