"""Write the static report, and the pages that stand above several reports."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ladder.analysis.combine import LEGEND, Overall, column_names
from ladder.core.errors import RunError
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.review.losses import Reviewed
from ladder.store.folder import REPORT_FOLDERS, REPORT_MARK
from ladder.store.locate import locate, read_store
from ladder.store.schema import MatchConditions
from ladder.store.store import Store
from ladder.web.assets import copy_assets
from ladder.web.kept_replays import ReplayIds, choose_replays, list_replays, listed_replays
from ladder.web.ladder_folders import is_a_ladders_folder, ladder_folders
from ladder.web.pages import ReportPages
from ladder.web.rendering import Page, Site, write_page
from ladder.web.whole_folder import replacing

Reviewer = Callable[[Iterable[tuple[Record, MatchConditions]], ProgressListener], dict[str, Reviewed]]


class LadderLink(NamedTuple):
    name: str  # of the folder that has its report
    has_report: bool
    is_current: bool


def write_site(
    store: Store,
    folder: Path,
    asked: Sequence[str],
    progress: ProgressListener,
    review: Reviewer | None = None,
) -> list[Path]:
    """Gives the pages of the matches that were `asked` for."""
    _check_folder(folder)
    with replacing(folder, _is_a_rounds_page) as draft:
        added = _write_pages(store, draft, listed_replays(folder), asked, progress, review=review)
    return [folder / path for path in added]


def _write_pages(
    store: Store,
    folder: Path,
    earlier: ReplayIds,
    asked: Sequence[str],
    progress: ProgressListener,
    above: Sequence[tuple[str, str]] = (),
    review: Reviewer | None = None,
) -> list[str]:
    """Into an empty folder. `above` are links to pages outside it."""
    pages = ReportPages(store)
    linked, replays = choose_replays(store, asked, pages.worth_watching(), earlier)
    ids = [*replays.asked, *replays.picked]
    reviews = review(map(store.find, ids), progress) if review else {}
    added = {
        record.id: pages.replay(record.id, reviews.get(record.id)) for record, _ in map(store.find, asked)
    }
    pages.keep_to(linked)
    for part in REPORT_FOLDERS:
        (folder / part).mkdir(parents=True)
    copy_assets(folder)
    list_replays(replays, folder)
    common = pages.common_values()
    common["site"] = pages.site()._replace(links=[*above, *pages.site().links])
    with progress.step("pages"):
        for done, make in enumerate(pages.makers.values()):
            progress.update(done, len(pages.makers) + len(ids))
            write_page(make(), common, folder)
        for done, one in enumerate(ids, len(pages.makers)):
            progress.update(done, len(pages.makers) + len(ids))
            write_page(added.get(one) or pages.replay(one, reviews.get(one)), common, folder)
    return [page.path for page in added.values()]


def write_ladder_index(folder: Path, ladders: Sequence[LadderLink]) -> None:
    write_page(Page("index.html", "ladders.html", {"ladders": ladders}), {}, folder)


def write_overall_site(
    overall: Overall, places: Sequence[Path], folder: Path, progress: ProgressListener
) -> None:
    """The combined table, with each ladder's report below it."""
    names = column_names(overall)
    stores = [locate(where).store.resolve() for where in places]
    folders = ladder_folders([ladder.name for ladder in overall.ladders], stores, folder)
    if (folder / "matches").exists():
        raise RunError(f"{folder} holds one ladder's report; name another --out")
    _check_folder(folder)
    unfinished = [name for name, ladder in zip(names, overall.ladders) if not ladder.complete]
    site = Site("Overall", unfinished=f"Still to finish: {', '.join(unfinished)}." if unfinished else None)
    values = {"site": site, "overall": overall, "names": names, "folders": folders, "legend": LEGEND}
    with replacing(folder, is_a_ladders_folder) as draft:
        (draft / REPORT_MARK).touch()
        copy_assets(draft)
        for where, inner in zip(places, folders):
            with read_store(where) as store:
                earlier = listed_replays(folder / inner)
                _write_pages(
                    store, draft / inner, earlier, (), progress, above=[("../index.html", "Overall")]
                )
        write_page(Page("index.html", "overall.html", values), {}, draft)


def _check_folder(folder: Path) -> None:
    if not (folder / REPORT_MARK).exists() and any(folder.glob("[!.]*")):
        raise RunError(f"{folder} holds files that are not a report's; move them away first")


def _is_a_rounds_page(entry: Path) -> bool:
    return entry.name in ("rounds.html", "projector.html")
