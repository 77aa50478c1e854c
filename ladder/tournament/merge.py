"""Join the stores of shards that played one plan."""

import heapq
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise, repeat
from pathlib import Path

from ladder.analysis.standings import rating_for, save_standings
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
            _check_same_cohorts(whole, shards[0])
        if not is_new:
            _check_same_play([whole, *shards])
        others = [pair for pair in zip(folders, shards) if pair[1].path.resolve() != whole.path.resolve()]
        for folder, shard in others:
            _copy_shard(whole, output, shard, folder)
        if others:
            manifest = shards[-1].manifest().following(whole.last_manifest())
            whole.erase_old_reasons(manifest)
            whole.write_plan(shards[-1].planned_ids(), manifest)
        return save_standings(whole)


def _check_same_plan(one: Store, other: Store) -> None:
    ratings = [rating_for(store.manifest(), store.manifest().planned) for store in (one, other)]
    if one.plan_digest() == other.plan_digest() and ratings[0] == ratings[1]:
        return
    names = [
        f"{store.manifest().settings.name} ({store.manifest().conditions.game})" for store in (one, other)
    ]
    if names[0] != names[1]:
        held = f"{one.path} holds {names[0]}, and {other.path} holds {names[1]}"
        raise UsageError(f"{held}, so they have different plans; merge the shards of one config")
    if any(store.manifest().settings.stop.is_early for store in (one, other)):
        why = "a run with `stop: sure` plans from its results, and so has no shards"
        raise UsageError(f"{one.path} and {other.path} have different plans, and {why}; keep one of the two")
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
    for bot in sorted(playing.manifest().lineup.keys() - manifest.lineup.keys()):
        if exclusion := exclusions.get(bot):
            why = f"was excluded from {lacking.path} ({exclusion.reason})"
            cure = "run that shard again, or name the bot in `exclude` and run them all again"
            yield f"{bot} plays in {playing.path}, but {why}; {cure}"
        else:
            yield f"{bot} plays in {playing.path}, but not in {lacking.path}; give all the same bots"


def _versions_apart(one: Store, other: Store) -> Iterator[str]:
    others = other.manifest().lineup
    for bot, version in one.manifest().lineup.items():
        if others.get(bot, version) != version:
            yield f"{bot} differs in {one.path} and {other.path}; give all the same files and params"


def _check_same_tournament(whole: Store, shard: Store) -> None:
    held, new = whole.manifest(), shard.manifest()
    if held.conditions.game != new.conditions.game:
        why = f"it is {held.conditions.game}, not {new.conditions.game}"
    elif held.settings.name != new.settings.name:
        why = f"it is named {held.settings.name}, not {new.settings.name}"
    elif held.secret_fingerprint() not in (None, new.secret_fingerprint()):
        why = "it has another seed"
    else:
        return
    cure = "merge into a new folder"
    raise UsageError(f"{whole.path} holds another tournament than {shard.path} ({why}); {cure}")


def _check_same_cohorts(whole: Store, shard: Store) -> None:
    """Or the merge would deal every entrant anew, and so change marks that may have been given."""
    manifest = shard.manifest()
    held, new = (store.cohorts.under(manifest.seed_fingerprint) for store in (whole, shard))
    if moved := [
        bot for bot, one in manifest.lineup.items() if one in new and held.get(one, new[one]) != new[one]
    ]:
        why = f"{shard.path} gave other deals than {whole.path} did to {listed(moved, 5)}"
        raise UsageError(f"{why}; start each shard from a copy of {whole.path}, or merge into a new folder")


def _check_same_play(stores: Sequence[Store]) -> None:
    """Where two hold one match under the same isolation, it must have gone the same way."""
    by_id = heapq.merge(*(zip(store.plays(), repeat(store.path)) for store in stores))
    for (one, path), (other, next_path) in pairwise(by_id):
        (identity, _, bots, *play), (_, _, _, *next_play) = one, other
        if one[:2] == other[:2] and play != next_play and _unpacked(*play) != _unpacked(*next_play):
            match = f"match {identity} ({listed(json.loads(bots))})"
            why = "a bot is near a limit, or does not repeat its moves (`ladder check` tests that)"
            cure = "leave out one of the two, and `ladder run` plays what is then missing"
            raise UsageError(
                f"{match} went one way in {path} and another in {next_path}, as when {why}; {cure}"
            )


def _unpacked(faults: str, script: bytes) -> object:
    """Two builds of zlib may pack one script differently."""
    return faults, unpack_script(script)


def _copy_shard(whole: Store, output: OutputFolder, shard: Store, folder: OutputFolder) -> None:
    """The matches go last, since a merge that is repeated after a kill goes by those that it lacks."""
    held = dict(whole.isolations())
    better = {
        one for one, level in shard.isolations() if level == "sandbox" and held.get(one, level) != level
    }
    if (secret := folder.kept_secret()) and not output.kept_secret():
        output.keep_secret(secret)
    if folder.logs.exists() and folder.logs.resolve() != output.logs.resolve():
        with open_logs(folder.logs) as theirs, open_logs(output.logs, writing=True) as ours:
            ours.forget_matches(better)
            ours.add(theirs.entries())
            if better or any(one not in held for one, _ in shard.isolations()):  # or they would count twice
                ours.merge_move_times(theirs.move_times())
    whole.add_passed_trials(shard.passed_trials())
    whole.cohorts.add(shard.cohorts.all())
    if not whole.history.latest(1):
        whole.history.extend(shard.history.latest())
    if better:
        whole.withdraw(better)
    for number, conditions in shard.all_conditions().items():
        whole.add(shard.intact_records(number), conditions)
