"""A person's match and a replay on a phone: nothing that a player needs is hidden or cut off."""

import re

import pytest
from layout import WIDTHS, follow, layout_problems
from playwright.sync_api import expect
from test_serve import serving

PHONE = {"width": 360, "height": 640}
LONG_NAME = "student_0042_final_version_with_search"

HIDDEN_PARTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isCut = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  const problems = all("#words, #choices, #verdict, .action, .fence small").filter(isCut)
    .map((box) => `cut off: ${box.textContent}`);
  for (const chip of all(":is(.burglar, .discards, .action) .fan > .chip")) {
    const [box, next] = [chip, chip.nextElementSibling].map((node) => node?.getBoundingClientRect());
    const isCovered = next && next.top < box.bottom - 1 && next.left < box.right - 1;
    const sticksOut = box.right > chip.closest(".burglar, .town, .action").getBoundingClientRect().right;
    if (isCovered || sticksOut) problems.push(`covered: ${chip.title}`);
  }
  return problems;
}"""
AT_EVERY_STEP = f"""(steps) => Array.from({{length: steps}}, () => {{
  document.getElementById("next").click();
  return ({HIDDEN_PARTS})();
}}).flat()"""
HOARDER = """
for verb in ("steal", "take", "skip"):
    if moves := [move for move in view.legal if move.verb == verb]:
        return self.rng.choice(moves)
"""


@pytest.fixture(scope="module")
def crowded(new_club):
    """Its bots gather tools and goods, and never sell."""
    club = new_club()
    for name in (LONG_NAME, f"{LONG_NAME}_2", "ant", "bee"):
        club.bot(name, HOARDER)
    club.bot("flaky", "assert view.round < 3")
    club.config(game="sticky-fingers", players=5, deals=1, trials=0, rules={"max_rounds": 12})
    club.run()
    club.match = club.records("--steps")[0]
    club.ladder("report", "out", "--match", club.match["id"])
    return club


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("view", ["all", 0])
def test_no_step_of_a_replay_cuts_off_a_sentence_or_covers_a_chip(crowded, visit, width, view):
    page = visit(crowded.folder / "out/report", f"matches/{crowded.match['id']}.html#view={view}")
    page.set_viewport_size({"width": width, "height": 720})
    assert set(page.evaluate(AT_EVERY_STEP, len(crowded.match["steps"]))) == set()
    expect(page.locator("#words")).to_contain_text("the final score is")
    assert layout_problems(page) == {}


def sit_down(visit, server, *rivals):
    page = visit(server.url, "play.html")
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size(PHONE)
    for menu, rival in zip(page.locator("[name=rival]").all(), rivals, strict=True):
        menu.select_option(rival)
    follow(page.get_by_role("button", name="Start"))
    expect(page.locator("#choices b")).to_have_text("Your move.", timeout=60_000)
    return page


def play_until_a_sale(visit, server):
    """The deal is secret, and about one in 25 never offers this player a sale."""
    for _ in range(5):
        page = sit_down(visit, server, "idle")
        while page.inner_text("#choices b") == "Your move.":
            if page.locator(".goods .offered").count():
                return page
            if page.locator(".area.offered").count():
                kind = ("tools", "loot", "fences")[page.locator(".queue .seat-0").count()]
                page.locator(f".{kind}-area.offered").last.click()
            else:
                page.locator("#board .offered").or_(page.get_by_role("button", name="Skip")).last.click()
        expect(page.locator("#choices")).to_contain_text("The match is over.")
        page.close()
    pytest.fail("no match offered a sale")


def test_a_sale_names_a_fence_that_the_board_shows_and_the_points_that_it_scores(club, visit):
    club.bot("idle", "return next((move for move in view.legal if move.verb == 'skip'), view.legal[0])")
    club.config(game="sticky-fingers")
    with serving(club) as server:
        page = play_until_a_sale(visit, server)
        page.locator(".goods .offered").first.click()
        sale = page.locator("#choices button").first
        fence, points = re.fullmatch(r"Sell \w+ to fence (#\d+): (\d+) points?", sale.inner_text()).groups()
        assert fence in page.inner_text(".fences-area").split()
        assert page.evaluate(HIDDEN_PARTS) == []
        sale.click()
        expect(page.locator("#past-moves")).to_contain_text(f"to fence {fence} and scores {points}.")
        page.close()


def test_past_moves_are_listed_and_a_rivals_timeout_is_told_at_four_seats(club, visit):
    club.coins(2)
    club.bot("slow", "while True: pass")
    club.config(game="sticky-fingers", players=4, limits={"move": "200ms"})
    with serving(club) as server:
        page = sit_down(visit, server, "slow", "coin0", "coin1")
        page.locator(".area.offered").first.click()
        notice = page.locator("#forfeits")
        expect(notice).to_contain_text("slow forfeits. It ran out of time", timeout=60_000)
        expect(page.locator("#choices b")).to_have_text("Your move.")
        page.evaluate("scrollTo(0, 0)")
        expect(notice).to_be_in_viewport(ratio=1)
        told = [
            re.compile(r"^coin1 puts a pawn"),
            re.compile(r"^coin0 puts a pawn"),
            re.compile(r"^stand-in for slow puts a pawn"),
            "human puts a pawn in area 1. Then slow forfeits (timeout): it ran out of time.",
        ]
        expect(page.locator("#past-moves li")).to_have_text(told)
        page.reload()
        expect(page.locator("#past-moves li")).to_have_text(told)
        assert layout_problems(page) == {}
        page.close()


def test_no_choice_and_no_result_of_thieves_is_cut_off(club, visit):
    club.bot(LONG_NAME)
    club.config(rules={"max_turns": 12})
    with serving(club) as server:
        page = sit_down(visit, server, LONG_NAME)
        while page.inner_text("#choices b") == "Your move.":
            pieces = page.locator("#board .offered")
            pieces.nth(pieces.count() // 2).click()
            assert page.evaluate(HIDDEN_PARTS) == []
            page.locator("#choices button").first.click()
        expect(page.locator("#choices")).to_contain_text("The match is over.")
        expect(page.locator("#words")).to_contain_text("the final score is")
        assert page.evaluate(HIDDEN_PARTS) == []
        page.close()
