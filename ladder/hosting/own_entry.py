"""What an entrant may do with their own entry, and see of it. A change must be made within a step."""

from datetime import datetime, timedelta
from pathlib import PurePosixPath

import msgspec
from msgspec.structs import replace

from ladder.authoring.check import CheckReport
from ladder.core.formatting import size
from ladder.core.times import now, time_text
from ladder.course.entries import HistoryRow, history_rows, record_restoring, record_withdrawal
from ladder.entrants.entries_folder import EntriesFolder
from ladder.entrants.find import is_excluded
from ladder.hosting.refusals import NotAllowed, OverLimit
from ladder.runtime.bot_files import BotFile
from ladder.submissions.register import Entrant, Event, Submission, VersionRating

MOST_WAITING = 5
CHECK_FILE = "check.json"

_LONGEST_NAME = 100


class Checked(msgspec.Struct, frozen=True):
    """How an upload's check went. These are the fields of `GET /api/submissions/N`."""

    submission: int
    bot: str
    status: str
    reason: str | None
    playing: bool
    check: CheckReport | None  # None while it waits, or if its files made no bot to try
    late: bool = False


class OwnEntry:
    def __init__(self, bot: str, folder: EntriesFolder) -> None:
        self.folder, self.entrant = folder, folder.register.entrant(bot)
        self.closing_time = folder.rule.closing_time(bot)
        self._uploads = _uploads(self.entrant)

    def is_closed(self, time: datetime) -> bool:
        return bool(self.closing_time and time > self.closing_time)

    def uploads_left(self) -> int:
        return max(0, self.folder.config.host.uploads_per_day - len(self._last_days_uploads()))

    def _last_days_uploads(self) -> list[Submission]:
        since = now() - timedelta(days=1)
        return [one for one in self._uploads.values() if one.received > since]

    def check_may_upload(self, time: datetime) -> None:
        self._check_is_open(time)
        if not self.uploads_left():
            most = self.folder.config.host.uploads_per_day
            again = self._last_days_uploads()[-most].received + timedelta(days=1, minutes=1)
            when = time_text(again.replace(second=0).astimezone())
            raise OverLimit(
                f"You have reached the limit on uploads, which is {most:,} a day. Try again at {when}."
            )
        if len(self.entrant.waiting()) >= MOST_WAITING:
            raise OverLimit(
                f"{MOST_WAITING} of your uploads are waiting to be checked. Try again after that."
            )

    def _check_is_open(self, time: datetime) -> None:
        if self.closing_time and self.is_closed(time):
            raise NotAllowed(f"Entries closed at {time_text(self.closing_time)}, so yours cannot be changed.")
        if self.entrant.game not in ("", self.folder.config.settings.game):
            raise NotAllowed("Your name is that of a bot for another game. Ask the organiser for a new one.")

    def upload(self, file_name: str, content: bytes, time: datetime) -> int:
        """Keep the file unopened, for the runner to check. Return the submission's number."""
        self.check_may_upload(time)
        register, key, most = self.folder.register, self.folder.config_key, self.folder.config.host.total_size
        if self._kept_bytes() + len(content) > most:
            why = f"That would take your uploads past {size(most)} in all"
            raise OverLimit(f"{why}. Send a smaller file, or ask the organiser for more room.")
        name = "".join(filter(str.isprintable, PurePosixPath(file_name).name))[-_LONGEST_NAME:] or "upload"
        submission = Submission(
            config=key,
            game=self.folder.config.settings.game,
            source=name,
            received=now(),
            time=time,
            original=register.files.put({name: BotFile(content, is_executable=False)}),
            status="waiting",
        )
        number = self.entrant.add(submission).number
        self.entrant.events.append(Event("uploaded", key, now(), number))
        register.save(self.entrant)
        return number

    def _kept_bytes(self) -> int:
        """An upload is kept as it came, and again as the bot that was made of it."""
        keys = {key for one in self._uploads.values() for key in (one.original, one.files) if key}
        return sum(
            path.stat().st_size for path in map(self.folder.register.files.path, keys) if path.exists()
        )

    def can_restore(self, number: int) -> bool:
        return any(
            one.number == number
            and one.status in ("plays", "unchecked")
            and one.game in ("", self.folder.config.settings.game)
            and not (one.is_void or self.folder.rule.is_too_late(self.entrant.name, one))
            for one in self.entrant.submissions[number - 1 : number]
        )

    def restore(self, number: int) -> None:
        self._check_is_open(now())
        if not self.can_restore(number):
            raise NotAllowed("You can go back only to a submission of your own that works.")
        record_restoring(self.entrant, number, self.folder)

    def withdraw(self) -> None:
        self._check_is_open(now())
        if not (self.current() or self.entrant.waiting()):
            raise NotAllowed("You have no bot in the ladder, so there is nothing to withdraw.")
        record_withdrawal(self.entrant, self.folder)

    def current(self) -> Submission | None:
        return self.folder.rule.current(self.entrant).submission

    def version(self) -> str | None:
        """That of the current submission, once a run has taken it up."""
        rating = self.rating_of(current) if (current := self.current()) else None
        return rating.version if rating else None

    def rating_of(self, submission: Submission) -> VersionRating | None:
        return self.folder.register.ratings.get(self.entrant.name.casefold(), {}).get(submission.content)

    def rows(self) -> list[HistoryRow]:
        """Without what is somebody else's, or could name them, as a platform's name for a file does."""
        return [
            replace(row, file=None)
            if self.uploaded(row.submission)
            else replace(
                row, file=None, source="the organiser", reason=row.reason and "the organiser can say why"
            )
            for row, submission in zip(history_rows(self.entrant, self.folder), self.entrant.submissions)
            if not submission.is_void
        ]

    def uploaded(self, number: int) -> Submission | None:
        return self._uploads.get(number)

    def latest_upload(self) -> Submission | None:
        return next(reversed(self._uploads.values()), None)

    def is_excluded(self) -> bool:
        return is_excluded(self.entrant.name, self.folder.config_with_aliases())

    def checked(self, upload: Submission) -> Checked:
        report = None
        if upload.check:
            kept = self.folder.register.files.get(upload.check)
            report = msgspec.json.decode(kept[CHECK_FILE].content, type=CheckReport)
        is_playing = self.current() == upload and not self.is_excluded()
        bot = self.entrant.name
        is_late = self.folder.rule.is_late(bot, upload)
        return Checked(upload.number, bot, upload.status, upload.reason or None, is_playing, report, is_late)


def _uploads(entrant: Entrant) -> dict[int, Submission]:
    """By number, oldest first."""
    uploads = (entrant.submissions[one.number - 1] for one in entrant.events if one.kind == "uploaded")
    return {one.number: one for one in uploads if not one.is_void}
