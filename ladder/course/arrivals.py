"""What every way of handing in shares: keep the files, make a bot of them, try it, and guard its name."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.core.times import now
from ladder.entrants.entries_folder import EntriesFolder, entry_hash, identity_of, nameless
from ladder.entrants.find import Entry
from ladder.entrants.set_up import in_own_processes, load_bots_in_workers
from ladder.runtime.bot_files import MAX_FILES, BotFile, Files, UnusableFiles, is_clutter, write_files
from ladder.submissions.archive import MAX_ZIP_BYTES, wanted_members
from ladder.submissions.bot_layout import REFUSAL_FILE
from ladder.submissions.handed_in import HandedIn
from ladder.submissions.kept_files import KeptFiles
from ladder.submissions.register import Register, Submission
from ladder.submissions.submitted_bot import submitted_bot
from ladder.submissions.unpack import Unpacked


@dataclass(eq=False)
class Arrival:
    """A submission that is not in the register yet."""

    submission: Submission
    is_bot: bool  # or else its entry is a folder that holds the reason


class Staging:
    """A temporary place for arrivals, so that the register is locked only once they have been tried."""

    def __init__(self, folder: Path, config: Config, config_key: str) -> None:
        self._folder, self._config, self._config_key = folder, config, config_key
        self._files = KeptFiles(folder / "files")

    def read(self, handed_in: HandedIn, bot: Unpacked | None = None) -> Arrival:
        """Give `bot` if it has been made of the files already."""
        original, reason, remark = _as_handed_in(handed_in), "", ""
        try:
            bot, remark = (bot, "") if bot else submitted_bot(handed_in)
        except UnusableFiles as unusable:
            reason = str(unusable).encode(errors="replace").decode()
        entry = bot or Unpacked({REFUSAL_FILE: BotFile(f"{reason}\n".encode(), False)}, is_folder=True)
        submission = Submission(
            config=self._config_key,
            game=self._config.settings.game,
            source=handed_in.label[:200].encode(errors="replace").decode(),
            sender=next(iter(handed_in.senders), None),
            attempt=handed_in.attempt,
            received=now(),
            time=handed_in.timing.time,
            is_late=handed_in.timing.is_late,
            late_by=handed_in.timing.late_by,
            identity=identity_of(original, bot),
            original=self._files.put(original),
            files=self._files.put(nameless(entry)),
            is_folder=entry.is_folder,
            content=entry_hash(entry),
            status="unchecked" if bot else "broken",
            reason=reason,
            remark=remark,
        )
        return Arrival(submission, is_bot=bool(bot))

    def take_back(self, submission: Submission, register: Register) -> Arrival:
        """One that the register has already, to be tried as someone's entry."""
        assert submission.files
        self._files.copy_from(register.files, submission.files)
        return Arrival(submission, is_bot=list(self._files.get(submission.files)) != [REFUSAL_FILE])

    def try_all(self, named: Sequence[tuple[str, Arrival]], progress: ProgressListener) -> None:
        """Load each bot under its name and give it trials, as a run would. This sets its status."""
        bots = {
            self.write_out(name, one, at): (name, one) for at, (name, one) in enumerate(named) if one.is_bot
        }
        if not bots:
            return
        entries = [Entry(name, self._config.source, path, globbed=True) for path, (name, _) in bots.items()]
        config = in_own_processes(self._config).with_settings(trials=self._config.settings.trials or 1)
        with load_bots_in_workers(entries, config, progress) as loaded:
            reasons = {refusal.entry.path: refusal.reason for refusal in loaded.entrants.refused}
        for path, (_, arrival) in bots.items():
            reason = reasons.get(path, "").encode(errors="replace").decode()
            arrival.submission = replace(
                arrival.submission, status="broken" if reason else "plays", reason=reason
            )

    def write_out(self, name: str, arrival: Arrival, number: int = 0) -> Path:
        """As it would lie among the entries. Each that is written out needs a `number` of its own."""
        assert arrival.submission.files
        files, folder = self._files.get(arrival.submission.files), self._folder / str(number)
        if arrival.submission.is_folder:
            write_files(folder, files)
            return folder
        write_files(folder, {f"{name}.py": file for file in files.values()})
        return folder / f"{name}.py"

    def keep(self, submission: Submission, register: Register) -> None:
        """Copy its files to the register, which must come before its record."""
        for key in (submission.original, submission.files):
            if key and not register.is_a_copy:
                register.files.copy_from(self._files, key)


@contextmanager
def staging(config: Config, config_key: str) -> Iterator[Staging]:
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        yield Staging(Path(folder), config, config_key)


def _as_handed_in(handed_in: HandedIn) -> Files:
    """Whatever of it can safely be read, within the limits for a zip. It need not make a bot."""
    try:
        members = list(wanted_members(handed_in.members).values())
    except UnusableFiles:
        members = [one for one in handed_in.members[:MAX_FILES] if not one.path.endswith("/")]
    files, room = {}, MAX_ZIP_BYTES
    for member in members:
        parts = [part for part in PurePosixPath(member.path).parts if not is_clutter(part) and part != "/"]
        with suppress(UnusableFiles):
            if parts and member.size <= room:
                files["/".join(parts).replace(":", "_")[-1000:]] = member.read(member.path)
                room -= member.size
    return files


def check_game(folder: EntriesFolder) -> None:
    """A folder that was empty when it took its first submission belongs to that game."""
    game, own = folder.config.settings.game, folder.register.settings.get("game")
    if own and own != game:
        cure = f"give {game} a folder of its own, in the first glob under `bots`"
        raise UsageError(f"{folder.config.source}: {folder.path} holds the entries for {own}; {cure}")


def claim_for_the_game(folder: EntriesFolder) -> None:
    """Call it within the step that records a submission, and before that."""
    check_game(folder)
    if not (folder.register.entrants or any(map(folder.holds, folder.found))):
        folder.register.settings["game"] = folder.config.settings.game


def why_name_is_taken(name: str, folder: EntriesFolder) -> str | None:
    """A submission never replaces one of the organiser's own bots, or a bot for another game."""
    if name.casefold() in folder.reserved:
        return f"{name} is the name of one of the config's own bots"
    if folder.register.settings.get("game") or not (other := folder.other_game(name)):
        return None
    return f"{name} is the name of a bot for {other}"
