"""Whatever goes wrong in a person's match, it can be resumed, or the page says why not."""

import pytest
from layout import follow
from playwright.sync_api import expect
from test_serve import serving

PROXYS_PAGE = {"content_type": "text/html", "body": "<h1>Not from ladder</h1>"}


@pytest.fixture(scope="module")
def server(new_club):
    club = new_club()
    club.coins(1)
    club.config(game="sticky-fingers")
    with serving(club) as running:
        yield running


@pytest.fixture
def tabs(browser):
    """Unlike `visit`, it allows the console's notes of failed requests."""
    context, errors = browser.new_context(reduced_motion="reduce"), []
    context.on("weberror", lambda raised: errors.append(raised.error))
    context.clock.install()
    yield context
    context.close()
    assert errors == []


@pytest.fixture
def page(server, tabs):
    """It is the person's first move."""
    page = tabs.new_page()
    page.goto(f"{server.url}/play.html")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#choices")).to_contain_text("Your move.", timeout=60_000)
    yield page
    end_on_the_server(page)


def address_of(page):
    return page.url.removesuffix(".html")


def end_on_the_server(page):
    page.request.post(f"{address_of(page)}/leave", data={})


def own_moves(page):
    steps = page.request.get(f"{address_of(page)}/state.json").json()["steps"][1:]
    return [step["event"]["move"] for step in steps if step["event"]["seat"] == 0]


def put_pawn(page, area):
    page.locator(".area.offered").nth(area - 1).click()


def expect_own_turn(page, pawns_placed):
    expect(page.locator(".queue .seat-0")).to_have_count(pawns_placed)
    expect(page.locator("#choices")).to_contain_text("Your move.")


def expect_no_moves_on_offer(page):
    expect(page.locator(".offered, #moves button")).to_have_count(0)


def test_a_move_that_was_lost_on_its_way_is_asked_for_again(page, tabs):
    tabs.set_offline(True)
    put_pawn(page, 1)
    expect(page.locator("#choices")).to_contain_text("The server cannot be reached.")
    expect_no_moves_on_offer(page)
    tabs.set_offline(False)
    expect_own_turn(page, 0)
    expect(page.get_by_role("alert")).to_contain_text("Your move did not get through")
    put_pawn(page, 2)
    expect_own_turn(page, 1)
    expect(page.locator("#warning")).to_be_empty()
    assert own_moves(page) == ["pawn 2"]


def test_a_move_whose_answer_was_lost_is_made_once(page):
    page.route("**/move", lambda route: route.fetch() and route.abort())
    put_pawn(page, 1)
    expect_own_turn(page, 1)
    expect(page.locator("#warning")).to_be_empty()
    assert own_moves(page) == ["pawn 1"]


def test_a_loss_of_network_while_the_person_thinks_passes(page, tabs):
    tabs.set_offline(True)
    tabs.clock.fast_forward("00:30")
    expect(page.locator("#choices")).to_contain_text("The server cannot be reached.")
    tabs.set_offline(False)
    expect_own_turn(page, 0)
    expect(page.locator("#warning")).to_be_empty()


def test_two_tabs_of_one_match_catch_up_with_each_other(page, tabs):
    second = tabs.new_page()
    second.goto(page.url)
    put_pawn(second, 1)
    expect_own_turn(second, 1)
    put_pawn(page, 2)
    expect(page.get_by_role("alert")).to_contain_text("That move was not made")
    expect_own_turn(page, 1)
    put_pawn(page, 3)
    expect_own_turn(page, 2)
    tabs.clock.fast_forward("00:30")
    expect_own_turn(second, 2)
    assert own_moves(page) == ["pawn 1", "pawn 3"]


@pytest.mark.parametrize("noticed_by", ["a move", "the heartbeat"])
def test_a_match_that_has_ended_says_why_and_offers_no_move(page, tabs, noticed_by):
    end_on_the_server(page)
    if noticed_by == "a move":
        put_pawn(page, 1)
    else:
        tabs.clock.fast_forward("00:30")
    expect(page.locator("#choices")).to_contain_text("This match was left.")
    expect_no_moves_on_offer(page)
    page.locator(".area").first.click()
    expect(page.locator("#choices")).to_contain_text("This match was left.")
    expect(page.get_by_role("link", name="New match")).to_be_visible()


def test_a_match_that_the_server_has_forgotten_says_so(page, server):
    page.route("**/move", lambda route: route.continue_(url=f"{server.url}/play/forgotten/move"))
    put_pawn(page, 1)
    expect(page.locator("#choices")).to_contain_text("There is no such match")
    expect_no_moves_on_offer(page)
    expect(page.get_by_role("link", name="New match")).to_be_visible()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"status": 429, "json": {"error": "Too many <b>requests</b>."}}, "Too many <b>requests</b>."),
        ({"status": 502, **PROXYS_PAGE}, "HTTP 502"),
        ({"status": 404, **PROXYS_PAGE}, "HTTP 404"),
        ({"status": 200, **PROXYS_PAGE}, "HTTP 200"),
    ],
    ids=["429", "502", "a proxy's 404", "a portal's 200"],
)
def test_the_match_resumes_after_a_passing_refusal(page, answer, words):
    page.route("**/play/*/*", lambda route: route.fulfill(**answer))
    put_pawn(page, 1)
    expect(page.locator("#choices")).to_contain_text(words)
    with page.expect_request("**/state.json*"):
        page.get_by_role("button", name="Try now").click()
    page.unroute_all(behavior="wait")
    expect(page.locator("#choices")).to_contain_text("Your move.", timeout=30_000)
    put_pawn(page, 2)
    expect_own_turn(page, 1)
    assert own_moves(page) == ["pawn 2"]


def test_a_person_who_was_signed_out_comes_back_to_their_match(page):
    put_pawn(page, 1)
    expect_own_turn(page, 1)
    page.route("**/move", lambda route: route.fulfill(status=401, **PROXYS_PAGE))
    page.route("**/state.json*", lambda route: route.fulfill(status=401, **PROXYS_PAGE))
    put_pawn(page, 2)
    expect(page.locator("#choices")).to_contain_text("You are signed out.")
    page.route("**/*.html", lambda route: page.unroute("**/state.json*") or route.continue_())
    follow(page.get_by_role("link", name="Sign in"))
    expect_own_turn(page, 1)


def test_leave_says_so_if_it_failed(page, tabs):
    tabs.set_offline(True)
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_role("alert")).to_have_text(
        "You have not left the match. The server cannot be reached."
    )
    tabs.set_offline(False)
    match = address_of(page)
    follow(page.get_by_role("button", name="Leave"))
    assert page.request.get(f"{match}/state.json").status == 410
