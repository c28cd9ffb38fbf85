package dev.logbridge.compat.benchmark;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** Seeded logs over seven days, in order of arrival. Any log can be made by itself, from its number. */
abstract sealed class Corpus permits ServiceLogs, WebLogs, FlowLogs {
    static final long START = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();
    static final long DAY = Duration.ofDays(1).toMillis();
    static final long SPAN = 7 * DAY;

    /** A log's timestamp is up to this much earlier than its arrival, so logs come slightly out of order. */
    static final int LONGEST_DELAY_MILLIS = 2000;

    private static final int CHOSEN_IDS = 200;

    private final int size;
    private final long seed;

    Corpus(int size, long seed) {
        this.size = size;
        this.seed = seed;
    }

    enum Kind {
        SERVICE,
        WEB,
        FLOW;

        Corpus of(int size, long seed) {
            return switch (this) {
                case SERVICE -> new ServiceLogs(size, seed);
                case WEB -> new WebLogs(size, seed);
                case FLOW -> new FlowLogs(size, seed);
            };
        }

        Workload workload() {
            return Workload.read(name().toLowerCase(Locale.ROOT) + "-logs.json");
        }
    }

    /** Appends the members of one log, after its timestamp. */
    abstract void write(StringBuilder json, int number, SplittableRandom random);

    /** Fresh values for the placeholders of a request. */
    abstract Map<String, String> filterValues(SplittableRandom random);

    final int size() {
        return size;
    }

    /** Traffic swells and ebbs once a day. Numbers past the size go on into an eighth day. */
    final long arrival(int number) {
        double days = 7.0 * number / size;
        return START + LONGEST_DELAY_MILLIS + (long) (DAY * (days + Math.sin(2 * Math.PI * days) / (4 * Math.PI)));
    }

    final byte[] bulk(int first, int count) {
        var body = new StringBuilder(count * 1100);
        for (int number = first; number < first + count; number++) {
            body.append("{\"index\":{}}\n");
            append(body, number);
            body.append('\n');
        }
        return body.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** A few more logs, from the middle three days, that are written with ids of their own. */
    final byte[] bulkWithIds() {
        var body = new StringBuilder();
        for (int id = 0; id < CHOSEN_IDS; id++) {
            body.append("{\"index\":{\"_id\":\"chosen-").append(id).append("\"}}\n");
            append(body, (int) (size * (2 + 3.0 * id / CHOSEN_IDS) / 7));
            // Hits are told apart by their sources, so it must differ from the log that it was made from.
            body.insert(body.length() - 1, ",\"chosen\":true");
            body.append('\n');
        }
        return body.toString().getBytes(StandardCharsets.UTF_8);
    }

    static String chosenId(SplittableRandom random) {
        return "chosen-" + random.nextInt(CHOSEN_IDS);
    }

    final void append(StringBuilder json, int number) {
        SplittableRandom random = randomFor("log", number);
        Instant timestamp = Instant.ofEpochMilli(arrival(number) - random.nextInt(LONGEST_DELAY_MILLIS));
        json.append("{\"@timestamp\":\"").append(timestamp).append('"');
        write(json, number, random);
        json.append('}');
    }

    /** The same choices whenever the same thing, such as host 7, is asked about. */
    final SplittableRandom randomFor(String kind, long number) {
        return new SplittableRandom(new SplittableRandom(seed * 31 + kind.hashCode()).nextLong() + number).split();
    }

    /** A number below the bound, with small ones far more likely, as popularity goes. */
    static int skewed(SplittableRandom random, int bound) {
        return Math.min(bound - 1, (int) Math.pow(bound + 1, random.nextDouble()) - 1);
    }

    static String skewed(SplittableRandom random, List<String> choices) {
        return choices.get(skewed(random, choices.size()));
    }

    static long logNormal(SplittableRandom random, double median, double spread) {
        return Math.round(median * Math.exp(spread * random.nextGaussian()));
    }

    static String hex(long value) {
        return HexFormat.of().toHexDigits(value);
    }

    /** Generated text holds nothing that JSON must escape, unless the caller escaped it. */
    static void text(StringBuilder json, String key, String value) {
        key(json, key).append('"').append(value).append('"');
    }

    static StringBuilder key(StringBuilder json, String key) {
        return json.append(json.charAt(json.length() - 1) == '{' ? "\"" : ",\"")
                .append(key)
                .append("\":");
    }

    static void object(StringBuilder json, String key, Runnable members) {
        key(json, key).append('{');
        members.run();
        json.append('}');
    }
}
