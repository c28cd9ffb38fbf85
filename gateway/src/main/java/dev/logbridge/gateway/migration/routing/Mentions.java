package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the indices that a query reads by itself, also in queries that only Elasticsearch understands. */
final class Mentions {
    private static final String COMMENT = "/\\*.*?(?:\\*/|\\z)|(?:--|//)[^\\n]*+";
    private static final String GAP = "(?:\\s++|" + COMMENT + ")*+";
    private static final String QUOTED = "\"[^\"]++\"|`[^`]++`";
    private static final String TABLE = "(?:" + QUOTED + "|[\\w.*:-]++)";
    private static final String LIST = "%1$s(?:%2$s,%2$s%1$s)*+".formatted(TABLE, GAP);

    /** It passes over strings and comments too, so that nothing in them is taken for a keyword. */
    private static final Pattern TABLES = Pattern.compile(
            "(?is)\\A%3$sts\\b%3$s(%4$s)|'[^']*+'|%1$s|%2$s|\\b(?:from|join)\\b%3$s(?:frozen\\s%3$s)?(%4$s)?"
                    .formatted(QUOTED, COMMENT, GAP, LIST));

    /** Statements that describe or list tables. With neither a name nor a pattern, they may cover any. */
    private static final Pattern LISTING =
            Pattern.compile(("(?is)%1$s(?:describe|desc|(?:show|sys)\\b%1$s(?:columns|tables))\\b%1$s"
                            + "(?:(?:tables?|from|in|include|frozen)\\s%1$s)*+"
                            + "(?:like\\b%1$s(?<like>'[^']*+'|%2$s|[\\w.*:%%-]++)|(?!(?:catalog|like|frozen)(?![\\w.*:-]))(?<named>%3$s))?")
                    .formatted(GAP, QUOTED, LIST));

    private static final Pattern PIPED_TOKEN =
            Pattern.compile("(?s)%s|('[^']*+'|%s|[|\\[\\]=,])".formatted(COMMENT, TABLE));

    private static final Pattern NAME =
            Pattern.compile("(?s)%s|('[^']*+'|%s|[\\w.*:%%-]++)".formatted(COMMENT, QUOTED));

    private Mentions() {}

    /** The tables of SQL or ES|QL, separated by commas. */
    static String tables(String statement) {
        Matcher listing = LISTING.matcher(statement);
        if (listing.lookingAt()) {
            String like = listing.group("like");
            // The wildcard matches at least what the pattern does, whatever is escaped in it.
            return like == null
                    ? unquoted(Objects.requireNonNullElse(listing.group("named"), "*"))
                    : unquoted(like).replaceAll("[^\\p{L}\\d.:-]++", "*");
        }
        return TABLES.matcher(statement)
                .results()
                .flatMap(found -> Stream.of(found.group(1), found.group(2)))
                .filter(Objects::nonNull)
                .map(Mentions::unquoted)
                .collect(Collectors.joining(","));
    }

    /** The tables of PPL, separated by commas. A join's table follows its condition, so all of its words count. */
    static String pipedTables(String statement) {
        var tables = new LinkedHashSet<String>();
        boolean opensQuery = true;
        boolean joins = false;
        boolean expected = false;
        boolean wasTable = false;
        int position = 0;
        String last = "";
        for (Matcher tokens = PIPED_TOKEN.matcher(statement); tokens.find(); ) {
            if (tokens.group(1) == null) {
                continue;
            }
            String token = tokens.group(1).toLowerCase(Locale.ROOT);
            boolean table = false;
            switch (token) {
                case "|", "[", "]" -> {
                    opensQuery = token.equals("[");
                    joins = false;
                    expected = false;
                    position = 0;
                }
                case "=" -> expected = opensQuery && (last.equals("source") || last.equals("index"));
                case "," -> expected = wasTable;
                default -> {
                    table = expected || joins;
                    if (table) {
                        tables.add(unquoted(token));
                    }
                    expected = position == 0 && (token.equals("describe") || token.equals("lookup"));
                    joins |= token.equals("join");
                    position++;
                }
            }
            wasTable = table;
            last = token;
        }
        // In an expression, a leading minus would take a table out again.
        tables.removeIf(name -> name.isEmpty() || name.startsWith("-"));
        return String.join(",", tables);
    }

    private static String unquoted(String names) {
        return NAME.matcher(names)
                .results()
                .map(found -> found.group(1))
                .filter(Objects::nonNull)
                .map(name -> name.replaceAll("['\"`\\s]", ""))
                .collect(Collectors.joining(","));
    }

    /** The indices that a body fetches terms, documents or shapes from, separated by commas. */
    static String lookups(JsonNode body) {
        var indices = new LinkedHashSet<String>();
        collectLookups(body, indices);
        indices.remove("");
        return String.join(",", indices);
    }

    private static void collectLookups(JsonNode node, Set<String> indices) {
        if (!node.isContainerNode()) {
            return;
        }
        for (JsonNode terms : node.path("terms")) {
            if (terms.has("index") && terms.has("path")) {
                indices.add(terms.path("index").asText());
            }
        }
        for (JsonNode liked : node.path("more_like_this")) {
            indices.add(liked.path("_index").asText(""));
            liked.forEach(item -> indices.add(item.path("_index").asText("")));
        }
        indices.add(node.path("percolate").path("index").asText(""));
        if (node.path("indexed_shape").has("id")) {
            indices.add(node.path("indexed_shape").path("index").asText("shapes"));
        }
        if (node.path("type").asText().equals("lookup")) {
            indices.add(node.path("target_index").asText(""));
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
