"""Give a submission to its owner, or to nobody, when the organiser says so."""

from typing import NamedTuple

from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import UsageError, suggest
from ladder.core.progress import ProgressListener
from ladder.course.aliases import is_fit_for_a_file
from ladder.course.arrivals import claim_for_the_game, staging, why_name_is_taken
from ladder.course.class_list import Columns
from ladder.course.enrolment import Enrolment, enrolment
from ladder.course.entries import HistoryRow, history_of, record_withdrawal
from ladder.course.owners import account_for, account_key
from ladder.course.recording import Recorder
from ladder.entrants.place import place_for
from ladder.submissions.people import Person
from ladder.submissions.register import Entrant, Submission


def dismiss_submission(config: Config, source: str, columns: Columns) -> None:
    with enrolment(config, "change", columns) as found, found.register.step():
        _settle(source, found, None, {})


def assign_submission(
    config: Config, source: str, who: str, columns: Columns, progress: ProgressListener
) -> HistoryRow:
    place_for("a.py", config)
    with enrolment(config, "hand in", columns) as found:
        name, waiting = _new_owner(who, found).bot, _called(source, found).submissions
    with staging(config, found.folder.config_key) as stage:
        arrivals = [stage.take_back(one, found.register) for one in waiting]
        stage.try_all([(name, one) for one in arrivals], progress)
    tried = {one.submission.identity: replace(one.submission, game=config.settings.game) for one in arrivals}
    with enrolment(config, "hand in", columns) as found, found.register.step():
        owner = _new_owner(who, found)
        claim_for_the_game(found.folder)
        name = found.alias_for(owner)
        _settle(source, found, owner, tried)
        entrant = found.register.entrant(name)
        recorder = Recorder(found.folder, entrant, keep_working=False, is_new_download=True)
        numbers = [recorder.record_assigned(one).number for one in tried.values()]
        found.register.save(entrant)
    return history_of(config, name, columns).rows[numbers[-1] - 1]


def _new_owner(who: str, found: Enrolment) -> Person:
    """Without a roster, a new name makes a new entrant."""
    if found.roster:
        bot = found.find(who)
        owner = found.student(who) or next((one for one in found.students if one.bot == bot), None)
        if not owner:
            raise UsageError(f"{who} is nobody's on the roster; give a student's id")
    elif is_fit_for_a_file(who):
        owner = Person(id=found.register.entrant(who).name, alias=found.register.entrant(who).name)
    else:
        raise UsageError(f"{who[:60]!r} will not do as a bot's name; use letters, digits, - and _")
    if why := why_name_is_taken(owner.bot, found.folder):
        raise UsageError(f"{why}; choose another")
    return owner


class _Source(NamedTuple):
    submissions: list[Submission]  # oldest first
    holder: Entrant | None = None  # who has them now


def _called(source: str, found: Enrolment) -> _Source:
    """What is unmatched under that name, or else an entry that is nobody's, or else what someone has."""
    if unmatched := [one.submission for one in found.unmatched() if one.submission.source == source]:
        return _Source(list({one.identity: one for one in unmatched}.values()))
    if (
        source in found.strays()
        and (submission := found.folder.current(source).submission)
        and submission.files
    ):
        return _Source([submission], found.register.entrant(source))
    held = [
        _Source(own, entrant)
        for entrant in found.register.entrants.values()
        if (
            own := [
                one
                for one in entrant.submissions
                if one.files
                and not one.is_void
                and (one.source, one.config) == (source, found.folder.config_key)
            ]
        )
    ]
    if len(held) == 1:
        return held[0]
    if held:
        raise UsageError(
            f"several entrants have a submission from {source[:100]!r}; import the file under the right id"
        )
    if dismissed := [
        one.submission for one in found.register.unmatched.values() if one.submission.source == source
    ]:
        return _Source(dismissed)
    sources = dict.fromkeys([*(one.submission.source for one in found.unmatched()), *found.strays()])
    cure = suggest(source, sources) if sources else "`ladder entries list` shows the sources"
    raise UsageError(f"no submission is called {source[:100]!r}; {cure}")


def _settle(source: str, found: Enrolment, owner: Person | None, tried: dict[str, Submission]) -> None:
    """Take it from wherever it is. A platform's number that was given an owner finds them next time too."""
    register, (submissions, holder) = found.register, _called(source, found)
    if holder and holder.name == source:
        record_withdrawal(holder, found.folder)
    elif holder:
        for one in submissions:
            holder.submissions[one.number - 1] = replace(one, is_void=True)
        register.save(holder)
    rows = {key: one for key, one in register.unmatched.items() if one.submission.source == source}
    if waiting := {key: one for key, one in rows.items() if not one.is_settled}:
        first = next(
            iter(waiting.values())
        ).sender  # each unknown member of a group needs an owner of their own
        rows = {key: one for key, one in waiting.items() if one.sender == first or not owner}
    for key, row in rows.items():
        submission = tried.get(row.submission.identity, row.submission)
        register.unmatched[key] = replace(
            row, submission=submission, is_settled=True, owner=owner and owner.id
        )
    senders = {row.sender: row.attachment for row in rows.values()} or {
        one.sender: "" for one in submissions if one.sender
    }
    for sender, attachment in senders.items():
        key = account_key(found.folder.config_key, sender)
        old = register.accounts.pop(key, None)
        if owner and (
            account := account_for(
                found.folder.config_key,
                sender,
                old.attachment if old else attachment,
                owner,
                is_assigned=True,
            )
        ):
            register.accounts[key] = account
