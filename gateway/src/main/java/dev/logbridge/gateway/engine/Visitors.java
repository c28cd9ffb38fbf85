package dev.logbridge.gateway.engine;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Who besides the gateway may call the embedded engine, and where.
 *
 * @param port 0 picks a free one
 * @param database the only one that they can read
 */
public record Visitors(int port, String database, List<Reader> readers) {
    public static final Visitors NONE = new Visitors(0, "", List.of());

    /** A reader can shorten its time limit, or lengthen it up to a bound, and change no other setting. */
    static final String PROFILE = """
            <reader>
              <profile>default</profile>
              <readonly>1</readonly>
              <max_execution_time>120</max_execution_time>
              <max_memory_usage>2147483648</max_memory_usage>
              <max_concurrent_queries_for_user>32</max_concurrent_queries_for_user>
              <cancel_http_readonly_queries_on_client_close>1</cancel_http_readonly_queries_on_client_close>
              <constraints>
                <max_execution_time><changeable_in_readonly/><min>0.001</min><max>600</max></max_execution_time>
              </constraints>
            </reader>
            """;

    private static final String USER = """
            <%1$s>
              <password_sha256_hex>%2$s</password_sha256_hex>
              <networks><ip>127.0.0.1</ip></networks>
              <profile>reader</profile>
              <quota>default</quota>
              <grants>%3$s</grants>
            </%1$s>
            """;

    /** @param views names, each of which may end in a star */
    public record Reader(String name, String sha256, List<String> views) {
        /** What passes here is safe in the engine's XML and in a grant. */
        public Reader {
            views = List.copyOf(views);
            if (!name.matches("[a-z][a-z0-9_]{0,63}") || name.equals("default") || name.equals(EmbeddedEngine.USER)) {
                throw new IllegalArgumentException(
                        "a reader's name is made of lower-case letters, digits and _, and is neither default nor logbridge");
            }
            if (!sha256.matches("[0-9a-f]{64}")) {
                throw new IllegalArgumentException("not a SHA-256 hash");
            }
            if (views.isEmpty() || !views.stream().allMatch(view -> view.matches("\\*|[\\p{L}\\p{N}._+@=-]+\\*?"))) {
                throw new IllegalArgumentException(
                        "[read] takes names of letters, digits and ._+@=- with a * only at the end, not " + views);
            }
        }
    }

    public Visitors {
        readers = List.copyOf(readers);
    }

    String users() {
        return readers.stream()
                .map(reader -> USER.formatted(
                        reader.name(),
                        reader.sha256(),
                        reader.views().stream().map(this::grant).collect(Collectors.joining())))
                .collect(Collectors.joining());
    }

    private String grant(String view) {
        String stem = view.replace("*", "");
        return "<query>GRANT SELECT ON `%s`.%s%s</query>"
                .formatted(database, stem.isEmpty() ? "" : "`" + stem + "`", view.endsWith("*") ? "*" : "");
    }
}
