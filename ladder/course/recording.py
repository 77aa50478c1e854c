"""Put what has arrived for one entrant into their history, in the right order and only once."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ladder.core.times import now
from ladder.course.arrivals import Arrival
from ladder.entrants.entries_folder import EntriesFolder
from ladder.submissions.register import Entrant, Event, Submission


class Recorded(NamedTuple):
    submission: Submission  # the one that this import is about
    clashing: Sequence[Submission] = ()  # several that differ, and cannot be put in order
    left_out: Sequence[Submission] = ()  # what came with it, and is no bot


class Recorder:
    """`is_new_download` is false for a download that was imported before, which must not undo later work."""

    def __init__(
        self, folder: EntriesFolder, entrant: Entrant, keep_working: bool, is_new_download: bool
    ) -> None:
        self._rule, self._config_key, self._entrant = folder.rule, folder.config_key, entrant
        self._keep_working, self._is_new_download = keep_working, is_new_download

    def record(self, arrivals: Sequence[Arrival], are_in_order: bool) -> Recorded:
        """Each member of a team may have handed in the same bot, and a report may lie beside one."""
        if are_in_order:
            with_bots = {one.submission.sender for one in arrivals if one.is_bot}
            reports = [one for one in arrivals if with_bots and one.submission.sender not in with_bots]
            left_out = [self._keep(one.submission) for one in reports]
            return Recorded(
                [self._hand_in(one.submission) for one in arrivals if one not in reports][-1], (), left_out
            )
        bots = [one for one in arrivals if one.is_bot] or arrivals[:1]
        left_out = [self._keep(one.submission) for one in arrivals if one not in bots]
        if len({one.submission.content for one in bots}) == 1:
            first, *copies = sorted(
                bots, key=lambda one: one.submission.is_late or bool(one.submission.late_by)
            )
            for copy in copies:
                if copy.submission.identity != first.submission.identity:
                    self._keep(copy.submission)
            return Recorded(self._hand_in(first.submission), left_out=left_out)
        before = len(self._entrant.submissions)
        clashing = [self._keep(one.submission) for one in bots]
        if len(self._entrant.submissions) > before:
            self._entrant.events.append(Event("clash", self._config_key, now()))
        return Recorded(clashing[-1], clashing, left_out)

    def record_assigned(self, new: Submission) -> Submission:
        """It waited in the register, so it must not take the place of what was imported after it."""
        current = self._rule.current(self._entrant).submission
        if current and current.received > new.received and not self._rule.is_older(current, new):
            return self._keep(new)
        return self._hand_in(new)

    def _same_bytes(self, new: Submission) -> Submission | None:
        """Of what was put in by hand, only the entry is known, and not the files that it was made of."""
        for old in reversed(self._entrant.submissions):
            is_same = old.identity == new.identity if old.game else old.content == new.content
            if is_same and old.config == new.config and not old.is_void:
                return old
        return None

    def _keep(self, new: Submission) -> Submission:
        """Without making it current."""
        old = self._same_bytes(new)
        return self._update(old, new) if old else self._entrant.add(new)

    def _hand_in(self, new: Submission) -> Submission:
        entrant, current = self._entrant, self._rule.current(self._entrant)
        old, new = self._same_bytes(new), self._with_believable_time(new)
        if old and not self._has_gone_back_to(old, new):
            submission = self._update(old, new)
            has_counted = any(one.number == old.number and one.kind != "uploaded" for one in entrant.events)
            if has_counted and current.ended != "removed" and not current.is_unclear:
                return submission
        else:
            submission = entrant.add(new)
        works = current.submission and current.submission.status != "broken"
        if not (self._keep_working and submission.status == "broken" and works):
            entrant.events.append(Event("handed in", self._config_key, now(), submission.number))
        return submission

    def _has_gone_back_to(self, old: Submission, new: Submission) -> bool:
        """Whether the entrant has handed in other bytes since, and now these again."""
        since = [one for one in self._entrant.submissions[old.number :] if one.config == new.config]
        last = next((one for one in reversed(since) if one.sender == new.sender), None)
        if not last or self._rule.is_older(new, last):
            return False
        is_known_to_be_later = self._rule.is_older(last, new) and not new.is_time_given
        return is_known_to_be_later or self._is_new_download

    def _with_believable_time(self, new: Submission) -> Submission:
        """New bytes with an earlier submission's time mean that the worksheet is older than the download."""
        earlier = [
            one for one in self._entrant.submissions if (one.config, one.source) == (new.config, new.source)
        ]
        if (
            new.time
            and not new.is_time_given
            and any(one.time == new.time and one.identity != new.identity for one in earlier)
        ):
            return replace(new, time=None, late_by=None)
        return new

    def _update(self, old: Submission, new: Submission) -> Submission:
        """The same bytes add no submission, but they have been checked again, and may bring their time."""
        updated = replace(old, status=new.status, reason=new.reason, game=new.game)
        if not old.game:
            updated = replace(updated, identity=new.identity, original=new.original, source=new.source)
        has_no_time = not (old.time or old.late_by)
        # The time of a later import must not make work late that was there all along.
        is_earlier = new.time and not has_no_time and self._rule.is_older(replace(new, attempt=None), old)
        if is_earlier or (has_no_time and (old.is_late or not new.is_time_given)):
            updated = replace(
                updated,
                time=new.time,
                late_by=new.late_by,
                is_late=new.is_late if new.time or new.late_by else old.is_late,
            )
        self._entrant.submissions[old.number - 1] = updated
        return updated
