// The moves, the view and the cards of Sticky Fingers, which the manual's page on the game describes.
import java.util.List;
import java.util.Locale;

enum Verb { PAWN, TAKE, STEAL, TRADE, BURN, SELL, SKIP }

/** A field that does not apply to its verb is -1 or null. */
final class Move {
    final String notation;
    final Verb verb;
    final int area; // PAWN: 1 to 5
    final String tool; // TAKE, BURN
    final int loot; // STEAL, SELL
    final int fence; // SELL
    final int burn, draw; // TRADE

    Move(Json json) {
        notation = json.text();
        String[] words = notation.split("[ :]");
        verb = Verb.valueOf(words[0].toUpperCase(Locale.ROOT));
        area = verb == Verb.PAWN ? Integer.parseInt(words[1]) : -1;
        tool = verb == Verb.TAKE || verb == Verb.BURN ? notation.substring(words[0].length() + 1) : null;
        loot = verb == Verb.STEAL || verb == Verb.SELL ? Integer.parseInt(words[1]) : -1;
        fence = verb == Verb.SELL ? Integer.parseInt(words[2]) : -1;
        burn = verb == Verb.TRADE ? Integer.parseInt(words[1]) : -1;
        draw = verb == Verb.TRADE ? Integer.parseInt(words[2]) : -1;
    }
}

final class Loot {
    final String kind;
    final List<String> cost;

    Loot(Json json) {
        kind = json.get("kind").text();
        cost = json.get("cost").list(Json::text);
    }
}

final class Fence {
    final List<String> buys;
    final int bonus;

    Fence(Json json) {
        buys = json.get("buys").list(Json::text);
        bonus = json.get("bonus").integer();
    }
}

final class Cards {
    final List<Loot> loot; // by id
    final List<Fence> fences; // by id

    Cards(Json json) {
        loot = json.get("loot").list(Loot::new);
        fences = json.get("fences").list(Fence::new);
    }
}

final class Area {
    final int number;
    final String kind; // tools, loot, trades or fences
    final List<Integer> pawns; // their owners' seats, in the order that they came
    final List<String> tools;
    final List<Integer> loot;
    final List<Integer> fences;

    Area(Json json) {
        number = json.get("number").integer();
        kind = json.get("kind").text();
        pawns = json.get("pawns").list(Json::integer);
        tools = json.get("tools").list(Json::text);
        loot = json.get("loot").list(Json::integer);
        fences = json.get("fences").list(Json::integer);
    }
}

final class Event {
    final int seat;
    final Move move;
    final int area;
    final List<String> paid;
    final int points;
    final int draws;
    final List<String> drawn; // null where another seat drew
    final Integer value; // or null

    Event(Json json) {
        seat = json.get("seat").integer();
        move = new Move(json.get("move"));
        area = json.get("area").integer();
        paid = json.get("paid").list(Json::text);
        points = json.get("points").integer();
        draws = json.get("draws").integer();
        drawn = json.get("drawn").orNull(tools -> tools.list(Json::text));
        value = json.get("value").orNull(Json::integer);
    }
}

final class View {
    final int seat;
    final List<Move> legal;
    final List<Integer> scores; // by seat
    final List<Event> events; // since you were last asked
    final int mover;
    final int round;
    final String phase; // pawn, take, steal, trade, burn or sell
    final Integer area; // the one that is being resolved, or null
    final int pawn;
    final int due;
    final List<Area> areas; // area 1 first
    final List<List<Integer>> tradesUsed;
    final List<String> specialities; // by seat
    final List<Integer> discounted;
    final List<String> hand;
    final List<Integer> handSizes; // by seat
    final List<List<Integer>> goods; // by seat
    final List<Integer> values; // by loot id, and null where you do not know it
    final List<Integer> revealed;
    final List<String> toolDiscards;
    final List<Integer> lootDiscards;
    final List<Integer> fenceDiscards;
    final int toolDeck;
    final int lootDeck;
    final int fenceDeck;

    View(Json json) {
        seat = json.get("seat").integer();
        legal = json.get("legal").list(Move::new);
        scores = json.get("scores").list(Json::integer);
        events = json.get("events").list(Event::new);
        mover = json.get("mover").integer();
        round = json.get("round").integer();
        phase = json.get("phase").text();
        area = json.get("area").orNull(Json::integer);
        pawn = json.get("pawn").integer();
        due = json.get("due").integer();
        areas = json.get("areas").list(Area::new);
        tradesUsed = json.get("trades_used").list(item -> item.list(Json::integer));
        specialities = json.get("specialities").list(Json::text);
        discounted = json.get("discounted").list(Json::integer);
        hand = json.get("hand").list(Json::text);
        handSizes = json.get("hand_sizes").list(Json::integer);
        goods = json.get("goods").list(item -> item.list(Json::integer));
        values = json.get("values").list(item -> item.orNull(Json::integer));
        revealed = json.get("revealed").list(Json::integer);
        toolDiscards = json.get("tool_discards").list(Json::text);
        lootDiscards = json.get("loot_discards").list(Json::integer);
        fenceDiscards = json.get("fence_discards").list(Json::integer);
        toolDeck = json.get("tool_deck").integer();
        lootDeck = json.get("loot_deck").integer();
        fenceDeck = json.get("fence_deck").integer();
    }
}
