"""The projector, with more tables than its screen has room for."""

import pytest
from club import COIN

# Whether a box is whole on the screen, with nothing over it.
IS_IN_SIGHT = """node => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const edges = [[left + 20, top + 1], [right - 20, bottom - 1], [left + 1, top + 15], [right - 1, top + 15]];
  return edges.every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
}"""


@pytest.fixture(scope="module", params=[("knockout", 16), ("knockout", 32), ("swiss", 16)], ids=str)
def report(new_club, request):
    club, (format, size) = new_club(), request.param
    bots = [{"path": str(COIN), "name": f"coin{number}"} for number in range(size)]
    club.config(bots=bots, format=format, deals=1, trials=0, isolation="none", rules={"target": 2})
    club.run()
    club.ladder("report", "out")
    return club.folder / "out/report"


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1280, 720), (1920, 1080)])
def test_the_last_result_the_next_table_and_the_champion_are_in_sight(report, visit, width, height):
    page = visit(report, "projector.html")
    page.set_viewport_size({"width": width, "height": height})
    page.reload()
    hidden = []
    while True:
        is_over = page.is_disabled("#reveal")
        boxes = page.locator(".latest, .champion, .podium .table" if is_over else ".latest, .coming").all()
        assert len(boxes) == (1 if page.is_disabled("#hide") else 2)
        hidden += [page.inner_text("#count") for box in boxes if not box.evaluate(IS_IN_SIGHT)]
        if is_over:
            break
        page.keyboard.press("Space")
    assert hidden == []
