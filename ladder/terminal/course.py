"""What `grade` and `similar` found."""

from collections.abc import Iterator

from ladder.core import formatting
from ladder.course.grades import GradeRow, Grades
from ladder.course.similar import Pair, Similarity
from ladder.terminal.layout import Grid, print_page
from ladder.terminal.streams import write_csv, write_json, write_warnings

_MOST_PAIRS = 40
_LAST_COLUMNS = (
    "borderline",
    "reason",
    "remark",
    "submission",
    "source",
    "time",
    "late",
    "earned",
    "penalty",
    "adjustment",
)
_GRADE_LEGEND = (
    "No. is the submission that was marked. A score is {}, with its 95% interval. A row is borderline if"
    " other deals might well give other points, as when a threshold lies inside an interval."
)
_SCORES = {
    "ranks": "the share of rivals outranked, a tie counting half",
    "payoffs": "the mean payoff a match",
}
_SIMILAR_LEGEND = (
    "Source is how much of the shorter bot's code is also in the other, whatever its names, comments and"
    " layout, without the templates. Moves is how often they chose alike in the same positions."
)


def print_grades(grades: Grades, form: str) -> None:
    if form == "json":
        write_json(grades)
    elif form == "csv":
        scores = (f"{name}{part}" for name in grades.baselines for part in (" score", " low", " high"))
        write_csv(("id", "bot", "points", *scores, *_LAST_COLUMNS), _csv_rows(grades))
    else:
        headers = ("Id", "Bot", "No.", "Points", *(f"v {name}" for name in grades.baselines), "Remark")
        rows = [
            (
                row.id,
                row.bot or "-",
                str(row.submission or "-"),
                formatting.plain_number(row.points),
                *(_score(row, name, grades.result == "payoffs") for name in grades.baselines),
                "; ".join(filter(None, [row.reason, "borderline" * row.borderline, row.remark])),
            )
            for row in grades.rows
        ]
        facts = f"{formatting.count(len(rows), 'row')}, out of {grades.most_points:g} points"
        grid = Grid(
            headers,
            rows,
            _GRADE_LEGEND.format(_SCORES[grades.result]),
            left=("Id", "Bot", "Remark"),
            unbroken=("Id", "Bot"),
        )
        print_page(form, grades.name, facts, [grid], [])
    write_warnings(grades.warnings)


def _score(row: GradeRow, baseline: str, is_payoff: bool) -> str:
    if (score := row.scores[baseline]) is None or baseline not in row.intervals:
        return "-"
    low, high = row.intervals[baseline]
    ends = (
        f"{formatting.payoff(low)} to {formatting.payoff(high)}"
        if is_payoff
        else f"{100 * low:.0f}-{100 * high:.0f}"
    )
    return f"{formatting.exact_score(score, is_payoff)} ({ends})"


def _csv_rows(grades: Grades) -> Iterator[tuple[object, ...]]:
    for row in grades.rows:
        figures = [(row.scores[name], *row.intervals.get(name, (None, None))) for name in grades.baselines]
        rounded = (None if figure is None else round(figure, 4) for three in figures for figure in three)
        points, *parts = map(_tidy, (row.points, row.earned, row.penalty, row.adjustment))
        about = row.submission, row.source, row.time and row.time.isoformat(), _yes(row.late)
        yield row.id, row.bot, points, *rounded, _yes(row.borderline), row.reason, row.remark, *about, *parts


def _tidy(number: float) -> float:
    return int(number) if number.is_integer() else number


def _yes(is_so: bool) -> str:
    return "yes" if is_so else "no"


def print_similarity(similarity: Similarity, as_json: bool) -> None:
    if as_json:
        write_json(similarity)
    else:
        pairs = similarity.pairs
        facts = f"{formatting.count(len(pairs), 'pair')} among {formatting.count(similarity.bots, 'bot')}"
        headers = ("Source", "Moves", "Bot", "And")
        grid = Grid(headers, list(map(_pair_cells, pairs[:_MOST_PAIRS])), _SIMILAR_LEGEND, left=headers[2:])
        more = [f"These are the first {_MOST_PAIRS}; --json has them all."] if pairs[_MOST_PAIRS:] else []
        print_page("table", "Alike", facts, [grid] if pairs else [], [*more, similarity.caution])
    write_warnings(similarity.warnings)


def _pair_cells(pair: Pair) -> tuple[str, ...]:
    named = (f"{bot} ({', '.join(ids)})" if ids else bot for bot, ids in zip(pair.bots, pair.ids))
    return formatting.percent(pair.source), formatting.percent(pair.moves) if pair.positions else "-", *named
