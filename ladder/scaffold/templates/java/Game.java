// The moves and the view that every game has. Add your game's own fields here.
import java.util.List;

final class Move {
    final String notation;

    Move(Json json) {
        notation = json.text();
    }
}

final class View {
    final int seat;
    final List<Move> legal;
    final List<Double> scores; // by seat
    final Json whole; // with its events and the game's own fields

    View(Json json) {
        seat = json.get("seat").integer();
        legal = json.get("legal").list(Move::new);
        scores = json.get("scores").list(Json::number);
        whole = json;
    }
}
