"""How near `run --dry-run` comes to the time that the run then takes, with the house bots."""

from collections.abc import Iterator
from pathlib import Path

from harness import BOTS, LADDER, copies, print_table, scratch, timed, write_config


def house(*names: str) -> list[Path]:
    return [BOTS / name for name in names]


THIEVES, STICKY = {"game": "thieves"}, {"game": "sticky-fingers", "players": 4}
SEARCHER = {"path": BOTS / "ismcts", "params": {"iterations": 1500}}
FIELDS: dict[str, tuple[dict[str, object], int]] = {  # each with its deals
    "Quick: 2 Thieves bots": (THIEVES | {"bots": house("coin.py", "thieves_greedy.py")}, 3000),
    "Quick: 60 Thieves bots": (THIEVES | {"bots": copies("coin.py", 60)}, 1),
    "Quick: Sticky Fingers for 4, `none`": (
        STICKY | {"bots": copies("coin.py", 4), "isolation": "none"},
        1500,
    ),
    "Slow: Thieves, with a deep search": (
        THIEVES | {"bots": [SEARCHER, *house("coin.py", "thieves_memory.py")]},
        8,
    ),
    "Slow: Sticky Fingers for 4, with that search": (
        STICKY | {"bots": [SEARCHER, *copies("sticky_greedy.py", 3)]},
        6,
    ),
}


def compared(config: Path, deals: int) -> str:
    command = [*LADDER, "run", config, "--set", f"deals={deals}", "--json"]
    estimate, took = timed([*command, "--dry-run"]).json["seconds"], timed(command).seconds
    return f"{estimate:.0f} s for {took:.0f} s: {estimate / took:.2f}"


def rows(folder: Path) -> Iterator[tuple[str, str, str]]:
    for number, (name, (keys, deals)) in enumerate(FIELDS.items()):
        config = write_config(folder, f"field{number}", **keys)
        yield name, compared(config, deals), compared(config, 2 * deals)


if __name__ == "__main__":
    with scratch() as temporary:
        print_table(["Estimated against taken", "From trials", "From an earlier run"], rows(temporary))
