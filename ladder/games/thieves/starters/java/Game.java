// The moves and the view of Thieves, which the manual's page on the game describes.
import java.util.List;
import java.util.Locale;

enum Verb { PLACE, PASS, CARRY, SWAP, FLIP }

/** A number that does not apply to its verb is -1. */
final class Move {
    final String notation;
    final Verb verb;
    final int card; // PLACE: the card's number
    final boolean left; // PLACE: the end that it goes to; CARRY: the end that it comes from
    final boolean flip; // PLACE: turned over on the way
    final int position; // FLIP; SWAP: the left of the two

    Move(Json json) {
        notation = json.text();
        String[] words = notation.split(" ");
        verb = Verb.valueOf(words[0].toUpperCase(Locale.ROOT));
        card = verb == Verb.PLACE ? Integer.parseInt(words[1]) : -1;
        left = notation.contains("left");
        flip = notation.endsWith("flip");
        position = verb == Verb.SWAP || verb == Verb.FLIP ? Integer.parseInt(words[1]) : -1;
    }
}

final class Combination {
    final int position;
    final List<Integer> cards;
    final String faces;
    final int seat;
    final int points;

    Combination(Json json) {
        position = json.get("position").integer();
        cards = json.get("cards").list(Json::integer);
        faces = json.get("faces").text();
        seat = json.get("seat").integer();
        points = json.get("points").integer();
    }
}

final class Event {
    final int seat;
    final Move move;
    final List<Integer> cards; // those that were moved or turned
    final String face; // null unless a card was turned
    final String faceDown;
    final List<Combination> combinations;

    Event(Json json) {
        seat = json.get("seat").integer();
        move = new Move(json.get("move"));
        cards = json.get("cards").list(Json::integer);
        face = json.get("face").text();
        faceDown = json.get("face_down").text();
        combinations = json.get("combinations").list(Combination::new);
    }
}

final class Ban {
    final String verb;
    final List<Integer> cards;

    Ban(Json json) {
        verb = json.get("verb").text();
        cards = json.get("cards").list(Json::integer);
    }
}

final class View {
    final int seat;
    final List<Move> legal;
    final List<Integer> scores; // by seat
    final List<Event> events; // since you were last asked
    final int mover;
    final int turn;
    final String phase; // build, rearrange or put-back
    final String faces; // the upper faces, by card number
    final List<Integer> row; // card numbers, from the left
    final String rowFaces; // the upper faces, from the left
    final List<Integer> scattered;
    final List<List<Integer>> held; // by seat
    final boolean passLeft;
    final Ban ban; // or null

    View(Json json) {
        seat = json.get("seat").integer();
        legal = json.get("legal").list(Move::new);
        scores = json.get("scores").list(Json::integer);
        events = json.get("events").list(Event::new);
        mover = json.get("mover").integer();
        turn = json.get("turn").integer();
        phase = json.get("phase").text();
        faces = json.get("faces").text();
        row = json.get("row").list(Json::integer);
        rowFaces = json.get("row_faces").text();
        scattered = json.get("scattered").list(Json::integer);
        held = json.get("held").list(item -> item.list(Json::integer));
        passLeft = json.get("pass_left").isTrue();
        ban = json.get("ban").orNull(Ban::new);
    }
}
