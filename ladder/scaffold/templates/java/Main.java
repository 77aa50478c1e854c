// Talks to the referee. Your strategy is in Bot.java, and the moves and the view are in Game.java.
// Standard output is for the answers alone: System.err writes to your log.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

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
                Move move = bot.choose(new View(message.get("view")), message.get("time_left").number());
                output.println("{\"move\": " + Json.quote(move.notation) + "}");
            } // `end` has no answer
        }
    }
}
