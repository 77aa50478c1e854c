import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Just enough JSON for the referee's messages, which are always well formed. */
@SuppressWarnings("unchecked")
final class Json {
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    static Json parse(String line) {
        return new Reader(line).read();
    }

    static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    Json get(String key) {
        if (!fields().containsKey(key)) throw new IllegalArgumentException("the message has no " + key);
        return fields().get(key);
    }

    /** For a key that may be missing, as in `start.get("params").getOr("depth", Json::integer, 3)`. */
    <T> T getOr(String key, Function<Json, T> read, T otherwise) {
        return fields().containsKey(key) ? read.apply(get(key)) : otherwise;
    }

    Map<String, Json> fields() {
        return (Map<String, Json>) value;
    }

    List<Json> items() {
        return (List<Json>) value;
    }

    String text() {
        return (String) value;
    }

    double number() {
        return (Double) value;
    }

    int integer() {
        return (int) number();
    }

    <T> List<T> list(Function<Json, T> read) {
        List<T> all = new ArrayList<>();
        for (Json item : items()) all.add(read.apply(item));
        return all;
    }

    <T> T orNull(Function<Json, T> read) {
        return isNull() ? null : read.apply(this);
    }

    boolean isTrue() {
        return (Boolean) value;
    }

    boolean isNull() {
        return value == null;
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }

    private static final class Reader {
        private final String line;
        private int at = 0;

        Reader(String line) {
            this.line = line;
        }

        /** The next character that is no separator. */
        private char peek() {
            while (" ,:".indexOf(line.charAt(at)) >= 0) at++;
            return line.charAt(at);
        }

        Json read() {
            if (peek() == '"') return new Json(readText());
            if (peek() == '[') {
                List<Json> items = new ArrayList<>();
                for (at++; peek() != ']'; ) items.add(read());
                at++;
                return new Json(items);
            }
            if (peek() == '{') {
                Map<String, Json> fields = new LinkedHashMap<>();
                for (at++; peek() != '}'; ) fields.put(readText(), read());
                at++;
                return new Json(fields);
            }
            int start = at;
            while (" ,]}".indexOf(line.charAt(at)) < 0) at++;
            String word = line.substring(start, at);
            if (word.equals("null")) return new Json(null);
            if (word.equals("true") || word.equals("false")) return new Json(Boolean.valueOf(word));
            return new Json(Double.valueOf(word));
        }

        private String readText() {
            StringBuilder text = new StringBuilder();
            for (at++; line.charAt(at) != '"'; at++) {
                if (line.charAt(at) != '\\') {
                    text.append(line.charAt(at));
                } else if (line.charAt(++at) == 'u') {
                    text.append((char) Integer.parseInt(line.substring(at + 1, at + 5), 16));
                    at += 4;
                } else {
                    int place = "bfnrt".indexOf(line.charAt(at));
                    text.append(place < 0 ? line.charAt(at) : "\b\f\n\r\t".charAt(place));
                }
            }
            at++;
            return text.toString();
        }
    }
}
