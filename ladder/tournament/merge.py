"""Join the stores of shards that played one plan."""

import heapq
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise, repeat
from pathlib import Path

from ladder.analysis.standings import save_standings
from ladder.core.errors import RunError, UsageError, listed
from ladder.core.records import unpack_script
from ladder.core.standings import Standings
from ladder.store.folder import OutputFolder
from ladder.store.locate import locate
from ladder.store.logs import open_logs
from ladder.store.store import Store, open_store


def merge_shards(target: Path, sources: Sequence[Path]) -> Standings:
    """What `target` already holds stays, as after any run. A refusal comes before any change."""
    folders = [locate(source) for source in sources]
    output = OutputFolder(target.parent, target) if target.suffix == ".db" else OutputFolder(target)
    with ExitStack() as stack:
        shards = [stack.enter_context(open_store(folder.store)) for folder in folders]
        for shard in shards:
            _check_same_plan(shards[0], shard)
            if alteration := shard.history.alteration():  # copying would give it new checksums
                raise RunError(f"{shard.path}: {alteration}; see `ladder verify`")
        stack.enter_context(output.locked())
        if is_new := not output.store.exists():
            _check_same_play(shards)
        whole = stack.enter_context(open_store(output.store, writing=True))
        if whole.last_manifest():
            _check_same_tournament(whole, shards[0])
        if not is_new:
            _check_same_play([whole, *shards])
        others = [pair for pair in zip(folders, shards) if pair[1].path.resolve() != whole.path.resolve()]
        for folder, shard in others:
            held = whole.count_all()
            _copy_shard(whole, shard)
            _copy_logs(output, folder, with_times=whole.count_all() > held)  # or they would count twice
        if others:
            whole.erase_old_reasons(shards[-1].manifest())
            whole.keep_first_versions(shards[0].first_versions())
            whole.write_plan(shards[-1].planned_ids(), shards[-1].manifest())
        return save_standings(whole)


def _check_same_plan(one: Store, other: Store) -> None:
    ratings = [store.manifest().settings.rating for store in (one, other)]
    if one.plan_digest() == other.plan_digest() and ratings[0] == ratings[1]:
        return
    names = [
        f"{store.manifest().settings.name} ({store.manifest().conditions.game})" for store in (one, other)
    ]
    if names[0] != names[1]:
        held = f"{one.path} holds {names[0]}, and {other.path} holds {names[1]}"
        raise UsageError(f"{held}, so they have different plans; merge the shards of one config")
    differences = [*_bots_apart(one, other), *_bots_apart(other, one), *_versions_apart(one, other)]
    why = (
        f", and differ in {len(differences):,} of their bots:"
        if differences
        else "; shards need the same config and seed"
    )
    raise UsageError(f"{one.path} and {other.path} have different plans{why}", *differences[:10])


def _bots_apart(playing: Store, lacking: Store) -> Iterator[str]:
    manifest = lacking.manifest()
    exclusions = {one.bot: one for one in manifest.excluded}
    for bot in sorted(playing.manifest().roster.keys() - manifest.roster.keys()):
        if exclusion := exclusions.get(bot):
            why = f"was excluded from {lacking.path} ({exclusion.reason})"
            cure = "run that shard again, or name the bot in `exclude` and run them all again"
            yield f"{bot} plays in {playing.path}, but {why}; {cure}"
        else:
            yield f"{bot} plays in {playing.path}, but not in {lacking.path}; give all the same bots"


def _versions_apart(one: Store, other: Store) -> Iterator[str]:
    others = other.manifest().roster
    for bot, version in one.manifest().roster.items():
        if others.get(bot, version) != version:
            yield f"{bot} differs in {one.path} and {other.path}; give all the same files and params"


def _check_same_tournament(whole: Store, shard: Store) -> None:
    held, new = whole.manifest(), shard.manifest()
    if held.conditions.game != new.conditions.game:
        why = f"it is {held.conditions.game}, not {new.conditions.game}"
    elif held.settings.name != new.settings.name:
        why = f"it is named {held.settings.name}, not {new.settings.name}"
    elif not held.admits_seed(new.settings, new.seed_fingerprint):
        why = "it has another seed"
    else:
        return
    cure = "merge into a new folder"
    raise UsageError(f"{whole.path} holds another tournament than {shard.path} ({why}); {cure}")


def _check_same_play(stores: Sequence[Store]) -> None:
    """Where two hold one match, it must have gone the same way."""
    by_id = heapq.merge(*(zip(store.plays(), repeat(store.path)) for store in stores))
    for ((identity, bots, *play), path), ((next_identity, _, *next_play), next_path) in pairwise(by_id):
        if identity == next_identity and play != next_play and _unpacked(*play) != _unpacked(*next_play):
            match = f"match {identity} ({listed(json.loads(bots))})"
            why = "a bot is near a limit, or does not repeat its moves (`ladder check` tests that)"
            cure = "leave out one of the two, and `ladder run` plays what is then missing"
            raise UsageError(
                f"{match} went one way in {path} and another in {next_path}, as when {why}; {cure}"
            )


def _unpacked(faults: str, script: bytes) -> object:
    """Two builds of zlib may pack one script differently."""
    return faults, unpack_script(script)


def _copy_shard(whole: Store, shard: Store) -> None:
    for number, conditions in shard.all_conditions().items():
        whole.add(shard.intact_records(number), conditions)
    whole.add_passed_trials(shard.passed_trials())
    if not whole.history.latest(1):
        for run in shard.history.latest():
            whole.history.add(run)


def _copy_logs(output: OutputFolder, shard: OutputFolder, with_times: bool) -> None:
    if shard.logs.exists() and shard.logs.resolve() != output.logs.resolve():
        with open_logs(shard.logs) as theirs, open_logs(output.logs, writing=True) as ours:
            ours.add(theirs.entries())
            if with_times:
                ours.add_move_times(theirs.move_times())
