"""The one rule for which of an entrant's submissions plays and is marked, and how late that is."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from ladder.config.model import Config
from ladder.core.times import DAY, in_zone
from ladder.submissions.register import Entrant, Event, Submission


class Current(NamedTuple):
    submission: Submission | None = None
    ended: Literal["withdrawn", "removed"] | None = None  # why there is none, if there was one
    is_unclear: bool = False  # several came at once, and the organiser has not yet chosen


class Rule:
    """`config_key` names the config in the register. `extensions` go by the bot's name, casefolded."""

    def __init__(self, config: Config, config_key: str, extensions: Mapping[str, datetime]) -> None:
        self._config, self._config_key, self._extensions = config, config_key, extensions

    def current(self, entrant: Entrant) -> Current:
        """The last submission that was handed in or restored, of those that did not come too late.

        An upload counts only once it has passed its check.
        """
        current = Current()
        for event in self._events(entrant):
            if event.kind == "withdrawn" or event.kind == "removed":
                current = Current(ended=event.kind)
            elif event.kind == "clash":
                current = current._replace(is_unclear=True)
            elif self._may_count(entrant.name, submission := entrant.submissions[event.number - 1], event):
                is_stale = event.kind == "handed in" and self.is_older(submission, current.submission)
                current = current if is_stale else Current(submission)
        return current

    def _may_count(self, bot: str, submission: Submission, event: Event) -> bool:
        has_not_passed = event.kind == "uploaded" and submission.status != "plays"
        return not (has_not_passed or submission.is_void or self.is_too_late(bot, submission))

    def _events(self, entrant: Entrant) -> list[Event]:
        """Where assignments share a folder, work for one never takes the place of work for another."""
        has_own = any(one.config == self._config_key for one in entrant.submissions)
        if self._config.marks and has_own:
            return [event for event in entrant.events if event.config == self._config_key]
        return entrant.events

    def time_of(self, submission: Submission) -> datetime | None:
        """In the deadline's time zone."""
        deadline = self._config.deadline
        if submission.time:
            return in_zone(submission.time, deadline.tzinfo if deadline else None)
        if deadline and submission.late_by:
            return in_zone(deadline.astimezone(UTC) + timedelta(seconds=submission.late_by), deadline.tzinfo)
        return None

    def is_older(self, submission: Submission, other: Submission | None) -> bool:
        """False unless their times tell, or one platform's count."""
        if not other:
            return False
        own, others = self.time_of(submission), self.time_of(other)
        if submission.attempt and other.attempt and submission.sender == other.sender:
            return submission.attempt < other.attempt
        return bool(own and others and own.timestamp() < others.timestamp())

    def extension(self, bot: str) -> datetime | None:
        return self._extensions.get(bot.casefold())

    def closing_time(self, bot: str) -> datetime | None:
        """When uploads close. Late ones are taken only if the config says for how long."""
        if not (deadline := self.extension(bot) or self._config.deadline):
            return None
        grace = timedelta(seconds=self._config.late.at_most or 0)
        return in_zone(deadline.astimezone(UTC) + grace, deadline.tzinfo)

    def seconds_late(self, bot: str, submission: Submission) -> float | None:
        """None without a time, or a deadline to hold it against."""
        time, deadline = self.time_of(submission), self.extension(bot) or self._config.deadline
        return max(0.0, time.timestamp() - deadline.timestamp()) if time and deadline else None

    def days_late(self, bot: str, submission: Submission) -> int:
        """A day that has begun counts in full."""
        return math.ceil((self.seconds_late(bot, submission) or 0) / DAY)

    def is_late(self, bot: str, submission: Submission) -> bool:
        seconds = self.seconds_late(bot, submission)
        return submission.is_late and not self.extension(bot) if seconds is None else seconds > 0

    def is_too_late(self, bot: str, submission: Submission) -> bool:
        at_most = self._config.late.at_most
        return at_most is not None and (self.seconds_late(bot, submission) or 0) > at_most
