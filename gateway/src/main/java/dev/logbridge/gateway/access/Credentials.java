package dev.logbridge.gateway.access;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** What an {@code Authorization} header holds. */
public record Credentials(Scheme scheme, String name, String secret) {
    public enum Scheme {
        BASIC("Basic"),
        API_KEY("ApiKey");

        private final String word;

        Scheme(String word) {
            this.word = word;
        }
    }

    public static Optional<Credentials> parse(String header) {
        int space = header.indexOf(' ');
        for (Scheme scheme : Scheme.values()) {
            if (space > 0 && scheme.word.equalsIgnoreCase(header.substring(0, space))) {
                return decode(scheme, header.substring(space + 1));
            }
        }
        return Optional.empty();
    }

    /** For Logbridge's own commands. Secrets come from the environment, since every user can read arguments. */
    public static Optional<Credentials> fromEnvironment(Map<String, String> variables) {
        String key = variables.getOrDefault("LOGBRIDGE_API_KEY", "");
        if (!key.isEmpty()) {
            return Optional.of(decode(Scheme.API_KEY, key)
                    .orElseThrow(() -> new IllegalArgumentException(
                            "LOGBRIDGE_API_KEY must hold the encoded key that `logbridge api-key` prints")));
        }
        return Optional.ofNullable(variables.get("LOGBRIDGE_USER"))
                .map(user -> new Credentials(Scheme.BASIC, user, variables.getOrDefault("LOGBRIDGE_PASSWORD", "")));
    }

    private static Optional<Credentials> decode(Scheme scheme, String encoded) {
        try {
            String pair = new String(Base64.getDecoder().decode(encoded.strip()), StandardCharsets.UTF_8);
            int colon = pair.indexOf(':');
            return colon < 0
                    ? Optional.empty()
                    : Optional.of(new Credentials(scheme, pair.substring(0, colon), pair.substring(colon + 1)));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    public String encoded() {
        return Base64.getEncoder().encodeToString((name + ":" + secret).getBytes(StandardCharsets.UTF_8));
    }

    public String header() {
        return scheme.word + " " + encoded();
    }

    @Override
    public String toString() {
        return scheme.word + " " + name;
    }
}
