// A Sticky Fingers bot that steals and sells when it can. Start with `worth`, and try it with `ladder check`.
import java.util.Random;

/** A new one plays each match, so keep what you learn in it. */
class Bot {
    final Random rng; // take chance from here, and your matches can be repeated
    final Cards cards;

    /** `start` has the game, players, rules, seat, seed and params. */
    Bot(Json start) {
        rng = new Random((long) start.get("seed").number());
        cards = new Cards(start.get("rules").get("cards"));
    }

    /** One of view.legal. `timeLeft` is the CPU seconds that this move may take. */
    Move choose(View view, double timeLeft) {
        Move best = null;
        double most = Double.NEGATIVE_INFINITY;
        for (Move move : view.legal) {
            double value = worth(view, move) + rng.nextDouble(); // chance breaks ties
            if (value > most) {
                best = move;
                most = value;
            }
        }
        return best;
    }

    int worth(View view, Move move) {
        if (move.verb == Verb.PAWN) {
            Area area = view.areas.get(move.area - 1);
            boolean hasNothingToSell = view.goods.get(view.seat).isEmpty();
            if (area.kind.equals("fences") && hasNothingToSell) return -9;
            return (area.kind.equals("trades") ? 0 : 1) - area.pawns.size();
        }
        if (move.verb == Verb.SELL) return 2 + cards.fences.get(move.fence).bonus;
        return move.verb == Verb.STEAL ? 2 : 0;
    }
}
