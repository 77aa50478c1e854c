// A Thieves bot that takes the points that it can see. Start with `choose`, and try it with `ladder check`.
import java.util.Random;

/** A new one plays each match, so keep what you learn in it. */
class Bot {
    final Random rng; // take chance from here, and your matches can be repeated
    final char[] lower = "??????".toCharArray(); // by card number: the face that was seen to go down

    /** `start` has the game, players, rules, seat, seed and params. */
    Bot(Json start) {
        rng = new Random((long) start.get("seed").number());
    }

    /** One of view.legal. `timeLeft` is the CPU seconds that this move may take. */
    Move choose(View view, double timeLeft) {
        for (Event event : view.events) {
            if (event.faceDown != null) lower[event.cards.get(0)] = event.faceDown.charAt(0);
        }
        Move best = null;
        double most = Double.NEGATIVE_INFINITY;
        for (Move move : view.legal) {
            double worth = gain(view, rowAfter(view, move)) + rng.nextDouble() / 2; // chance breaks ties
            if (worth > most) {
                best = move;
                most = worth;
            }
        }
        return best;
    }

    String rowAfter(View view, Move move) {
        String faces = view.rowFaces;
        if (move.verb == Verb.PLACE) {
            char face = move.flip ? lower[move.card] : view.faces.charAt(move.card);
            return move.left ? face + faces : faces + face;
        }
        if (move.verb == Verb.CARRY) {
            int cut = move.left ? 1 : faces.length() - 1;
            return faces.substring(cut) + faces.substring(0, cut);
        }
        char[] row = faces.toCharArray();
        if (move.verb == Verb.SWAP) {
            row[move.position] = faces.charAt(move.position + 1);
            row[move.position + 1] = faces.charAt(move.position);
        }
        if (move.verb == Verb.FLIP) row[move.position] = lower[view.row.get(move.position)];
        return new String(row);
    }

    /** Roughly your points less your rival's. Only a new combination counts, and none on putting back. */
    static int gain(View view, String row) {
        if (view.phase.equals("put-back")) return 0;
        int black = 2 * made(view, row, "BDB") + made(view, row, "HWH");
        int white = 2 * made(view, row, "WDW") + made(view, row, "HBH");
        return 3 * made(view, row, "DDD") + (view.seat == 0 ? black - white : white - black);
    }

    static int made(View view, String row, String faces) {
        return row.contains(faces) && !view.rowFaces.contains(faces) ? 1 : 0;
    }
}
