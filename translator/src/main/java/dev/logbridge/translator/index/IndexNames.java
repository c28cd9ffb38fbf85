package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;

/** The rules for names of indices and aliases, and the errors about them. */
public final class IndexNames {
    private static final int MAX_BYTES = 255;

    private IndexNames() {}

    public static void validateIndex(String name) {
        problem(name)
                .or(() -> name.equals(name.toLowerCase(Locale.ROOT))
                        ? Optional.empty()
                        : Optional.of("must be lowercase"))
                .ifPresent(problem -> {
                    throw invalidIndex(name, problem);
                });
    }

    public static void validateAlias(String name) {
        problem(name).ifPresent(problem -> {
            throw invalidAlias(name, problem);
        });
    }

    private static Optional<String> problem(String name) {
        int bytes = name.getBytes(StandardCharsets.UTF_8).length;
        String problem = null;
        if (name.isEmpty()) {
            problem = "must not be empty";
        } else if (name.chars().anyMatch(c -> " \"*\\<|,>/?".indexOf(c) >= 0)) {
            problem = "must not contain the following characters [ , \", *, \\, <, |, ,, >, /, ?]";
        } else if (name.contains("#") || name.contains(":")) {
            problem = "must not contain '" + (name.contains("#") ? '#' : ':') + "'";
        } else if ("_-+".indexOf(name.charAt(0)) >= 0) {
            problem = "must not start with '_', '-', or '+'";
        } else if (bytes > MAX_BYTES) {
            problem = "index name is too long, (" + bytes + " > " + MAX_BYTES + ")";
        } else if (name.equals(".") || name.equals("..")) {
            problem = "must not be '.' or '..'";
        }
        return Optional.ofNullable(problem);
    }

    static RequestException invalidIndex(String name, String problem) {
        return about(name, 400, "invalid_index_name_exception", "Invalid index name [" + name + "], " + problem);
    }

    static RequestException invalidAlias(String name, String problem) {
        return new RequestException(
                400, "invalid_alias_name_exception", "Invalid alias name [" + name + "], " + problem);
    }

    public static RequestException notFound(String name) {
        return about(name, 404, "index_not_found_exception", "no such index [" + name + "]")
                .with("resource.type", "index_or_alias")
                .with("resource.id", name);
    }

    public static RequestException closed(Index index) {
        return about(index.name(), 400, "index_closed_exception", "closed").with("index_uuid", index.uuid());
    }

    static RequestException about(String index, int status, String type, String reason) {
        return new RequestException(status, type, reason)
                .with("index_uuid", "_na_")
                .with("index", index);
    }
}
