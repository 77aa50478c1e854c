"""The ladders that a repository plays."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import LadderError, UsageError
from ladder.core.text_files import read_text
from ladder.store.folder import OutputFolder

SET_SECRET = 'gh secret set LADDER_SEED --body "$(openssl rand -hex 16)"'
_LIST = Path(".github/ladders.txt")


class Ladder(NamedTuple):
    config: Path

    @property
    def name(self) -> str:
        return self.config.stem

    @property
    def output(self) -> OutputFolder:
        return OutputFolder(Path("results", self.name))

    @property
    def restored_marker(self) -> Path:
        """Holds the number of the save that its store came from."""
        return self.output.folder / "restored"

    def check_listing(self) -> None:
        if not self.config.is_file():
            raise UsageError(f"{_LIST} lists {self.config}, which is not there; correct the list")


class LadderFailure(NamedTuple):
    ladder: Ladder
    why: str


def listed_ladders() -> list[Ladder]:
    if not _LIST.is_file():
        raise UsageError(f"there is no {_LIST}; go to the repository's root, or run `ladder init . --github`")
    lines = [line.strip() for line in read_text(_LIST).splitlines()]
    ladders = [Ladder(Path(line.replace("\\", "/"))) for line in lines if line and not line.startswith("#")]
    if not ladders:
        raise UsageError(f"{_LIST} lists no config; add a line such as configs/thieves.yaml")
    if len({ladder.name for ladder in ladders}) < len(ladders):
        raise UsageError(f"{_LIST} lists two configs of one name; rename one")
    return ladders


def for_each(ladders: Sequence[Ladder], action: Callable[[Ladder], None]) -> list[LadderFailure]:
    """One that fails does not stop the rest."""
    failures = []
    for ladder in ladders:
        try:
            action(ladder)
        except (LadderError, OSError) as error:
            failures.append(LadderFailure(ladder, str(error)))
    return failures
