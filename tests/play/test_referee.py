"""What becomes of a match after a forfeit."""


def test_a_stand_in_finishes_the_seat_and_forfeiters_come_last_tied(club):
    club.house("sticky_greedy", "coin")
    club.bot("late", "assert view.round < 5")
    club.bot("later", "assert view.round < 6")
    club.config(game="sticky-fingers", players=4, deals=2, trials=0)
    club.run()
    for record in club.records("--steps"):
        ranks = dict(zip(record["bots"], record["ranks"]))
        scores = dict(zip(record["bots"], record["scores"]))
        lead = scores["sticky_greedy"] - scores["coin"]
        assert ranks == {"sticky_greedy": 1 + (lead < 0), "coin": 1 + (lead > 0), "late": 3, "later": 3}
        assert max(record["scores"]) >= 21
        assert all(record["steps"][fault["step"]]["seat"] == fault["seat"] for fault in record["faults"])
