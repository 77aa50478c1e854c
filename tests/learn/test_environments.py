"""The environments, the batch, and the trainer that uses it."""

import copy
import pickle
import subprocess
import sys
from runpy import run_path

import numpy as np
import pytest
from club import COIN, ROOT

import ladder

pytest.importorskip("pettingzoo")
pytestmark = [pytest.mark.tool, pytest.mark.filterwarnings("ignore::UserWarning")]
GAMES = [("thieves", 2), ("sticky-fingers", 2), ("sticky-fingers", 5)]


def random_actions(mask, rng):
    return (mask * rng.uniform(0.1, 1, mask.shape)).argmax(axis=-1)


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_pettingzoos_own_tests_pass(name, players):
    checks = pytest.importorskip("pettingzoo.test")
    checks.api_test(ladder.learn.env(name, players), num_cycles=1000)
    checks.seed_test(lambda: ladder.learn.env(name, players))


def test_an_agent_sees_what_a_bot_would_and_is_rewarded_by_its_rank():
    env, rng = ladder.learn.env("sticky-fingers", 3, {"target": 5}), np.random.default_rng(0)
    env.reset(seed=3)
    state, observers, rewards = env.game.start(3), [ladder.learn.Observer(env.game) for _ in range(3)], {}
    with pytest.raises(ladder.IllegalMoveError, match="not legal"):
        env.step(0)
    for agent in env.agent_iter():
        seen, rewards[agent], is_over, _, _ = env.last()
        if not is_over:
            assert (seen["observation"] == observers[state.seat](state.view(state.seat))).all()
            action = random_actions(seen["action_mask"], rng)
            state.play(env.game.actions[action])
            while len(state.legal) == 1:
                state.play(state.legal[0])
        env.step(None if is_over else action)
    assert ladder.games.rank([rewards[f"player_{seat}"] for seat in range(3)]) == state.ranks


def test_a_plug_in_with_an_observation_gets_the_environment(club, plug_in):
    script = """
import ladder, pettingzoo.test
pettingzoo.test.api_test(ladder.learn.env("connect-four"))
ladder.learn.batch("connect-four")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], env=club.env | plug_in, capture_output=True, text=True
    )
    assert ("Passed API test" in done.stdout, "has no kernel" in done.stderr) == (True, True)


@pytest.mark.parametrize(
    ("name", "players", "rivals"),
    [("thieves", 2, "thieves_greedy"), ("sticky-fingers", 4, ["sticky_greedy", COIN])],
)
def test_a_stock_trainer_runs_against_house_bots(name, players, rivals, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ladder.learn.env(name, players, rivals=rivals) as env:
        pytest.importorskip("gymnasium.utils.env_checker").check_env(env, skip_render_check=True)
        model = pytest.importorskip("sb3_contrib").MaskablePPO(
            "MlpPolicy", env, n_steps=256, n_epochs=1, seed=0
        )
        results = [episode["r"] for episode in model.learn(768).ep_info_buffer]
        assert len(results) > 3 and np.mean(results) < 0
        env.reset(seed=1)
        _, reward, is_over, _, info = env.step(env.action_masks().argmin())
        assert (reward, is_over, info["forfeited"]) == (-1, True, True)
    with pytest.raises(ValueError, match="does not play"):
        ladder.learn.env(name, players, rivals="sticky_greedy" if name == "thieves" else "thieves_greedy")


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_a_batch_deals_fairly_starts_anew_and_is_the_same_on_any_threads(name, players):
    one, three = (ladder.learn.batch(name, players, {"target": 3}, 500, seed=2, threads=n) for n in (1, 3))
    observer, game, rng = ladder.learn.Observer(one.game), one.game, np.random.default_rng(0)
    dealt = np.array([ladder.learn.Observer(game)(game.start(seed).view(0)) for seed in range(500)])
    assert np.abs(dealt.mean(axis=0) - one.observation.mean(axis=0)).max() < 0.13
    ended = 0
    for _ in range(300):
        actions = random_actions(one.mask, rng)
        (rewards, done), (other_rewards, _) = one.step(actions), three.step(actions)
        assert (one.observation == three.observation).all() and (rewards == other_rewards).all()
        assert (one.mask.sum(axis=1) > 1).all() and not rewards[~done].any() and not one.scores[done].any()
        assert np.abs(rewards.sum(axis=1)).max() < 1e-6
        ended += np.count_nonzero(rewards.any(axis=1))
    assert (ended > 500, one.observation.shape) == (True, (500, observer.size))
    before, actions = one._states.tobytes(), random_actions(one.mask, rng)
    for wrong in (
        actions[:-1],
        actions / 1,
        *(np.append(actions[:-1], bad) for bad in (-1, 2**40, one.mask[-1].argmin())),
    ):
        with pytest.raises(ValueError, match="action"):
            one.step(wrong)
    assert one._states.tobytes() == before


@pytest.mark.parametrize(
    "keep",
    [lambda rows: rows, lambda rows: rows[3:][::2].T, memoryview, lambda rows: np.frombuffer(rows, "B")],
)
def test_a_batchs_old_arrays_never_change_however_they_are_kept(keep):
    batch, rng = ladder.learn.batch("thieves", size=200, threads=2), np.random.default_rng(0)
    kept = []
    for step in range(20):
        if step % 5 == 0:  # the others' memory is used again
            kept += [(keep(rows), np.array(keep(rows))) for rows in (batch.observation, batch.mask)]
        batch.step(random_actions(batch.mask, rng))
    assert all(np.array_equal(held, first) for held, first in kept)


def test_stepping_a_copy_of_a_batch_leaves_the_batch_alone():
    batch = ladder.learn.batch("thieves", size=8)
    twin, actions = copy.copy(batch), batch.mask.argmax(axis=1)
    for one in (twin, batch):
        one.step(actions)
    assert np.array_equal(batch.observation, twin.observation)


@pytest.mark.skipif(sys.platform != "linux", reason="it sets an interval timer")
@pytest.mark.parametrize("size, threads", [(8, 1), pytest.param(2000, 2, marks=pytest.mark.slow)])
def test_an_interrupt_is_never_lost_and_leaves_the_batch_whole(size, threads):
    script = f"""
import copy, signal
import numpy as np
import ladder.learn

batch = ladder.learn.batch("thieves", size={size}, threads={threads})
batch.step(batch.mask.argmax(axis=1))
signal.signal(signal.SIGALRM, signal.default_int_handler)
for delay in np.random.default_rng(0).uniform(1e-5, 1e-3, 300):
    try:
        signal.setitimer(signal.ITIMER_REAL, delay)
        while True:
            batch.step(batch.mask.argmax(axis=1))
    except KeyboardInterrupt:
        saved = copy.deepcopy(batch)
    for one in (batch, saved):
        one.step(one.mask.argmax(axis=1))
    assert np.array_equal(batch.observation, saved.observation)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=200)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_batch_goes_on_after_a_fork():
    script = """
import os, ladder
batch = ladder.learn.batch("thieves", size=8, threads=2)
batch.step(batch.mask.argmax(axis=1))  # which starts the helper
if os.fork():
    os.wait()
else:
    print(len(batch.step(batch.mask.argmax(axis=1))[1]))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120) == "8\n"


@pytest.mark.parametrize("made", ["ladder.learn.batch('thieves', size=8, threads=2)", "pickle.load(source)"])
def test_no_helper_takes_the_compilers_lock_which_a_fork_would_find_held(made):
    script = f"""
import pickle, sys, threading, ladder
from numba.core import event
class Takers(event.Listener):
    def on_start(self, _): names.add(threading.current_thread().name)
    def on_end(self, _): pass
names, source = set(), sys.stdin.buffer
event.register("numba:compiler_lock", Takers())
batch = {made}
for _ in range(3):
    batch.step(batch.mask.argmax(axis=1))
print(*names, threading.active_count())
"""
    saved = pickle.dumps(ladder.learn.batch("thieves", size=8, threads=2))
    printed = subprocess.check_output([sys.executable, "-c", script], input=saved, timeout=120)
    assert printed.split() == [b"MainThread", b"2"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ladder.learn.env("thieves", rivals="thieves_gredy"), "did you mean thieves_greedy"),
        (lambda: ladder.learn.env("thieves", rivals="ismcts:iteratons=1").reset(), "iteratons"),
        (lambda: ladder.learn.env("thieves", rivals=["coin", "coin"]), "2 rivals are named"),
        (lambda: ladder.learn.env("thieves", render_mode="human"), 'give "ansi"'),
        (lambda: ladder.learn.env("thieves").step(0), "call reset"),
        (lambda: ladder.learn.batch("thieves", threads="auto"), "None for every core"),
        (lambda: ladder.learn.batch("thieves", size=1e3), "size is 1000.0"),
        (lambda: ladder.learn.batch("thieves", seed=None), "seed is None"),
        (lambda: ladder.learn.Observer("thieves"), "give `ladder.game"),
        (lambda: ladder.fast.kernel("thieves"), "give `ladder.game"),
        (lambda: observe_in(("sticky-fingers", 3), ("sticky-fingers", 4)), "sticky-fingers for 3"),
        (lambda: observe_in(("thieves", 2), ("sticky-fingers", 2)), "thieves for 2"),
    ],
)
def test_a_slip_is_named_with_its_cure(call, message):
    with pytest.raises((ValueError, TypeError, RuntimeError), match=message):
        call()


def observe_in(observers_game, views_game):
    return ladder.learn.Observer(ladder.game(*observers_game))(ladder.game(*views_game).start().view(0))


def test_a_learner_is_never_given_a_match_that_is_over():
    env = ladder.learn.env("thieves", rules={"max_turns": 1}, rivals=COIN)
    assert all(env.reset(seed=seed)[1]["action_mask"].any() for seed in range(10))
    with pytest.raises(ValueError, match="before the learner's first move"):
        ladder.learn.env("thieves", rules={"max_turns": 1}, rivals=COIN, seat=1).reset()


def test_a_batchs_observation_is_what_a_bot_in_that_seat_would_make():
    batch, rng = ladder.learn.batch("thieves", size=20), np.random.default_rng(0)
    game, faces = batch.game, np.array(list("BWHD"))
    states = [
        game.restore({"cards": list(faces[one["upper"]].astype(object) + faces[one["lower"]])})
        for one in batch._states
    ]
    playing = {row: [ladder.learn.Observer(game) for _ in range(2)] for row in range(20)}
    while playing:
        actions, observation = random_actions(batch.mask, rng), batch.observation
        rewards, done = batch.step(actions)
        for row, observers in list(playing.items()):
            state = states[row]
            assert (observers[state.seat](state.view(state.seat)) == observation[row]).all()
            state.play(game.actions[actions[row]])
            if done[row]:
                assert ladder.games.rank(rewards[row].tolist()) == state.ranks
                del playing[row]


def test_the_trainers_chances_hold_for_the_large_logits_of_a_long_training():
    chances_of = run_path(ROOT / "examples/self_play/train.py")["chances_of"]
    logits, mask = np.array([[90, 91, 500], [-90, -89, 0]], "f4"), np.array([[True, True, False]] * 2)
    assert np.allclose(chances_of(logits, mask), [0.269, 0.731, 0], atol=0.001)


def test_the_trainer_writes_a_bot_that_has_learned_and_passes_its_check(club):
    ladder.learn.batch("thieves", size=1)  # so that compiling takes none of its time
    train = [
        sys.executable,
        ROOT / "examples/self_play/train.py",
        "thieves",
        "--out",
        "net",
        "--minutes",
        "0.4",
    ]
    subprocess.run(train, cwd=club.folder, env=club.env, check=True, capture_output=True)
    assert club.json("check", "net", "--game", "thieves", "--matches", 60)["score"] > 0.6
