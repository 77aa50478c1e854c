// A bot that plays at random. Start with `choose`, and try it with `ladder check`.
// Standard output is for the answers alone: System.err writes to your log.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;

/** A new one plays each match, so keep what you learn in it. */
class Bot {
    final int seat;
    final Random rng; // take chance from here, and your matches can be repeated

    /** `start` has the game, players, rules, seat, seed and params. */
    Bot(Json start) {
        seat = (int) start.get("seat").number();
        rng = new Random((long) start.get("seed").number());
    }

    /**
     * One of view.get("legal"). The view also has scores, events and the game's own fields.
     * `timeLeft` is the CPU seconds that this move may take.
     */
    String choose(Json view, double timeLeft) {
        List<Json> legal = view.get("legal").items();
        return legal.get(rng.nextInt(legal.size())).text();
    }
}

public class Main {
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream output = new PrintStream(System.out, true, "UTF-8");
        Bot bot = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            String type = message.get("type").text();
            if (type.equals("start")) {
                bot = new Bot(message);
                output.println("{\"ready\": true}");
            } else if (type.equals("act")) {
                String move = bot.choose(message.get("view"), message.get("time_left").number());
                output.println("{\"move\": " + Json.quote(move) + "}");
            } // `end` has no answer
        }
    }
}
