"""Carry out jobs in this process, on a pool of warm seats."""

import logging
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing

from ladder.execute.jobs import Audition, Job, Result, Verdict
from ladder.hashing import digest
from ladder.records import LOADING, TRIAL, FaultKind, Match, Note, Played
from ladder.referee import Referee
from ladder.seats.contract import BotFault, ProcessLost, Profile, Program, Seat, Setup
from ladder.seats.inline import StandIn, output_to_logs
from ladder.seats.pool import Pool

log = logging.getLogger("ladder")
log.propagate = False  # under `none`, the root logger is the bots'
log.addHandler(logging.NullHandler())

STAND_IN = "stand-in"


class Arena:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.game = setup.make_game()
        self.pool = Pool(setup, self.game)

    def run(self, job: Job) -> Generator[Result, None, None]:
        self.pool.wake_only(job.programs)
        with ExitStack() as stack:
            if self._setup.isolation == "none":
                stack.enter_context(output_to_logs())
            if isinstance(job, Audition):
                yield self.audition(job.programs[0], job.trials)
                return
            by_version = {program.version: program for program in job.programs}
            for match in job.matches:
                yield self._play(match, [by_version[version] for version in match.versions])

    def _play(self, match: Match, programs: Sequence[Program | None]) -> Played:
        seats = [self.pool.seat(one, at) if one else StandIn() for at, one in enumerate(programs)]
        try:
            played = Referee(self.game, match, seats, is_final=False).play()
        except ProcessLost as lost:
            log.warning("match %s: a process %s; playing it once more", match.id, lost.summary)
            for seat in seats:
                seat.close()  # they have seen this deal
                seat.printed()
            return self._play_apart(match, programs)
        if self._setup.limits.fresh_process:
            for seat in seats:
                seat.close()
        return played

    def _play_apart(self, match: Match, programs: Sequence[Program | None]) -> Played:
        """With a parent process for each seat, a bot that kills its own harms no other."""
        with ExitStack() as stack:
            seats: list[Seat] = [
                stack.enter_context(closing(Pool(self._setup, self.game))).seat(one, at) if one else StandIn()
                for at, one in enumerate(programs)
            ]
            return Referee(self.game, match, seats).play()

    def trial(self, program: Program, number: int) -> Played:
        """An unrated match against stand-ins. Its deal is the same for every bot, and in no tournament."""
        players = self.game.players
        seating = [program if at == (number - 1) % players else None for at in range(players)]
        bots = tuple(one.name if one else STAND_IN for one in seating)
        versions = tuple(one.version if one else "" for one in seating)
        seed = digest("trial", number)
        match = Match(f"{TRIAL} {number}", number, digest(seed), seed.encode(), bots, versions)
        return self._play(match, seating)

    def audition(self, program: Program, trials: int) -> Verdict:
        try:
            verdict = self._load(program)
            if verdict.failure or verdict.profile.params_problem or not verdict.profile.plays(self.game.name):
                return verdict
            notes = verdict.notes
            for number in range(1, trials + 1):
                played = self.trial(program, number)
                notes += played.notes
                if not played.record.faults:
                    break
                if number == trials:
                    fault = next(note for note in played.notes if note.kind)
                    which = "its trial" if trials == 1 else f"all {trials} trials"
                    reason = f"forfeited {which}: {fault.summary}"
                    return Verdict(program.version, verdict.profile, notes, fault.kind, reason)
            return verdict
        finally:
            self.pool.dismiss(program)

    def _load(self, program: Program, is_final: bool = False) -> Verdict:
        seat, profile, failure = self.pool.seat(program, 0), Profile(), None
        try:
            profile = seat.load()
            if program.command:  # only an answer shows that it runs
                seat.start(0, 0)
                seat.close()
        except BotFault as fault:
            if isinstance(fault, ProcessLost) and not is_final:
                return self._load(program, is_final=True)
            failure = fault
        place = program.name, program.version, LOADING, 0
        notes = [Note(*place, printed)] if (printed := seat.printed()) else []
        if not failure:
            return Verdict(program.version, profile, notes)
        notes.append(Note(*place, failure.detail, FaultKind.LOAD, None, failure.summary))
        return Verdict(program.version, profile, notes, FaultKind.LOAD, failure.summary)

    def close(self) -> None:
        self.pool.close()
