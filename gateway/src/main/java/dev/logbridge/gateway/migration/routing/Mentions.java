package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the indices that a query reads by itself, also in queries that only Elasticsearch understands. */
final class Mentions {
    private static final String COMMENT = "/\\*.*?(?:\\*/|\\z)|(?:--|//)[^\\n]*+";
    private static final String GAP = "(?:\\s++|" + COMMENT + ")*+";
    private static final String QUOTED = "\"[^\"]++\"|`[^`]++`";
    private static final String TABLE = "(?:" + QUOTED + "|[\\w.*:-]++)";

    /** It passes over strings and comments too, so that nothing in them is taken for a keyword. */
    private static final Pattern TABLES = Pattern.compile(
            "(?is)'[^']*+'|%1$s|%2$s|\\b(?:from|join)\\b%3$s(?:frozen\\s%3$s)?(%4$s(?:\\s*+,\\s*+%4$s)*+)?"
                    .formatted(QUOTED, COMMENT, GAP, TABLE));

    private Mentions() {}

    /** The tables of SQL or ES|QL, separated by commas. */
    static String tables(String statement) {
        return TABLES.matcher(statement)
                .results()
                .map(found -> found.group(1))
                .filter(Objects::nonNull)
                .map(tables -> tables.replaceAll("[\"`\\s]", ""))
                .collect(Collectors.joining(","));
    }

    /** The indices of a body's terms lookups, separated by commas. */
    static String lookups(JsonNode body) {
        var indices = new LinkedHashSet<String>();
        collectLookups(body, indices);
        return String.join(",", indices);
    }

    private static void collectLookups(JsonNode node, Set<String> indices) {
        for (JsonNode terms : node.path("terms")) {
            if (terms.has("index") && terms.has("path")) {
                indices.add(terms.path("index").asText());
            }
        }
        if (node.path("wrapper").path("query").isTextual()) {
            try {
                byte[] wrapped =
                        Base64.getDecoder().decode(node.at("/wrapper/query").asText());
                collectLookups(Json.parseRequest(wrapped).node(), indices);
            } catch (IllegalArgumentException | RequestException _) {
                // It may be a field of that name. If it is a query, the side that gets it judges it.
            }
        }
        node.forEach(child -> collectLookups(child, indices));
    }
}
