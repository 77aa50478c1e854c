// A bot that plays at random. Start with `choose`, and try it with `ladder check`.
import java.util.Random;

/** A new one plays each match, so keep what you learn in it. */
class Bot {
    final Random rng; // take chance from here, and your matches can be repeated

    /** `start` has the game, players, rules, seat, seed and params. */
    Bot(Json start) {
        rng = new Random((long) start.get("seed").number());
    }

    /** One of view.legal. `timeLeft` is the CPU seconds that this move may take. */
    Move choose(View view, double timeLeft) {
        return view.legal.get(rng.nextInt(view.legal.size()));
    }
}
