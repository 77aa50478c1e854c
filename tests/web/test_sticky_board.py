"""The picture of a Sticky Fingers step, with its sentence left unread."""

import json
import re

import pytest
from layout import layout_problems
from playwright.sync_api import expect

READ_STEPS = """(steps) => Array.from({length: steps}, () => {
  document.getElementById("next").click();
  const all = (selector) => [...document.querySelectorAll(selector)];
  const labels = (selector) => all(selector).map((node) => node.getAttribute("aria-label"));
  const box = (id) => document.getElementById(id).getBoundingClientRect();
  return {
    lit: labels(".area.touched .pawn.acting"),
    area: all(".area.touched .number").map((node) => node.textContent),
    mover: labels(".burglar.touched .pawn"), taken: labels(".taken"), chosen: labels(".chosen"),
    arrived: labels(".burglar .arrived"), paid: labels(".action .given .chip"),
    discarded: labels(".discards .arrived"),
    gain: all(".burglar .gain").map((node) => node.textContent),
    round: all(".stage-line > b")[0].textContent,
    words: document.getElementById("words").textContent,
    board: [box("board").top, box("board").bottom], action: box("action").bottom,
  };
})"""


def publish(club):
    club.run()
    club.match = club.records("--steps")[0]
    club.ladder("report", "out", "--match", club.match["id"])
    return club


def replay(visit, club, address=""):
    return visit(club.folder / "out/report", f"matches/{club.match['id']}.html{address}")


@pytest.fixture(scope="module")
def five(new_club):
    club = new_club()
    club.house("sticky_greedy")
    club.coins(1)
    club.bot("flaky", "assert view.round < 2")
    twins = [
        {"path": "bots/sticky_greedy.py", "name": name}
        for name in ("山田\u3000太郎", "student_0042_final_v2")
    ]
    club.config(game="sticky-fingers", players=5, deals=1, trials=0, bots=["bots/*", *twins])
    return publish(club)


def test_the_picture_alone_says_who_did_what(visit, five):
    steps = five.match["steps"]
    seen = replay(visit, five).evaluate(READ_STEPS, len(steps))
    scores, pawns, verbs = [0] * 5, 0, set()
    for step, picture in zip(steps, seen, strict=True):
        verb, *what = step["move"].split()
        verbs.add(verb)
        pawns += verb == "pawn"
        assert picture["lit"] == picture["mover"] == [f"Pawn of seat {step['seat']}"]
        assert picture["round"].startswith(f"Round {(pawns + 14) // 15},")
        won = step["scores"][step["seat"]] - scores[step["seat"]]
        assert picture["gain"] == [f"+{won}"] * bool(won)
        scores = step["scores"]
        if verb == "pawn":
            assert picture["area"] == what
        elif verb == "take":
            assert (picture["taken"], picture["arrived"][0].split()[-1]) == (what, what[0])
        elif verb == "steal":
            assert f"#{what[0]}," in picture["taken"][0]
            assert f"with {', '.join(picture['paid']) or 'no tools'}" in picture["words"]
            assert won or f"#{what[0]}," in picture["arrived"][0]
        elif verb == "sell":
            assert (f"#{what[1]} " in picture["taken"][0], f"#{what[0]}," in picture["paid"][0]) == (
                True,
                True,
            )
        elif verb == "trade":
            assert picture["chosen"] == ["burn {}, draw {}".format(*what[0].split(":"))]
        elif verb == "burn":
            assert picture["paid"] == what
    assert verbs == {"pawn", "take", "steal", "sell", "trade", "burn", "skip"}
    assert any(picture["discarded"] for picture in seen)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (820, 1000), (1280, 720)])
def test_nothing_jumps_and_the_move_is_in_view(visit, five, width, height):
    page = replay(visit, five)
    page.set_viewport_size({"width": width, "height": height})
    seen = page.evaluate(READ_STEPS, len(five.match["steps"]))
    ((_, bottom),) = {tuple(picture["board"]) for picture in seen}
    assert max(picture["action"] for picture in seen) < height
    assert bottom <= height or width == 360
    page.evaluate("scrollTo(0, 9999)")
    expect(page.locator("#action")).to_be_in_viewport(ratio=1)


def test_no_step_overlaps_or_breaks_a_name(visit, five):
    for step in range(0, len(five.match["steps"]), 37):
        assert layout_problems(replay(visit, five, f"#step={step}")) == {}


def test_a_forfeit_is_marked_linked_and_explained_and_its_stand_in_is_named(visit, five):
    (fault,) = five.match["faults"]
    page = replay(visit, five)
    expect(page.locator("#forfeits")).to_contain_text("raised an error, so it comes last")
    for link in (".forfeit-mark", "#forfeits a"):
        page.keyboard.press("Home")
        page.click(link)
        expect(page.locator("#scrub")).to_have_value(str(fault["step"]))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#words")).to_contain_text("stand-in for flaky")
    assert "stand-in for flaky" in five.ladder("replay", "out", five.match["id"]).stdout
    assert "山田\u3000太郎" in five.ladder("standings", "out").stdout


def test_a_seat_sees_the_tools_that_a_rival_took_in_the_open(visit, five):
    at, step = next(one for one in enumerate(five.match["steps"], 1) if one[1]["move"].startswith("take"))
    page = replay(visit, five, f"#step={at}&view={(step['seat'] + 1) % 5}")
    labels = [chip.get_attribute("aria-label") for chip in page.locator(".burglar.touched .hand .chip").all()]
    assert labels == [step["move"].split()[1], f"{step['seat'] + 2} unseen tools"]


def test_custom_cards_are_told_apart_and_have_a_legend(visit, club):
    tools = ["camera", "carpet", "cart", "rope", "saw", "torch", "wire"]
    cards = {
        "tools": dict.fromkeys(tools, 4),
        "trades": [[1, 2]],
        "loot": [{"id": 0, "kind": "cameo", "cost": ["saw"]}],
        "loot_values": [{"ids": [0], "values": [2]}],
        "fences": [{"id": number, "buys": ["cameo"], "bonus": 1} for number in range(3)],
    }
    club.write("cards.json", json.dumps(cards))
    club.coins(2)
    club.config(game="sticky-fingers", rules={"cards": "cards.json", "max_rounds": 2}, deals=1)
    page = replay(visit, publish(club))
    chips = page.locator(".legend .chip")
    assert len(set(chips.all_text_contents())) == len(tools) + 1
    assert len({chip.evaluate("chip => getComputedStyle(chip).backgroundColor") for chip in chips.all()}) == 8
    expect(page.locator(".piles")).to_contain_text(re.compile(r"1 fence(?!s)"))
