package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.compare.Question;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.queryparser.classic.QueryParserBase;

/** Changes a search so that both sides can be asked about the same logs at different moments. */
final class Rewrites {
    private static final String ISO = "strict_date_optional_time";
    private static final String MATH = "now((?:[+-]\\d*[yMwdhHms]|/[yMwdhHms])*)";
    private static final Pattern WHOLE = Pattern.compile(MATH);
    private static final Pattern IN_RANGE = Pattern.compile("(?<=[\\[{]|TO )" + MATH + "(?= TO|[]}])");
    private static final Pattern COMPARED = Pattern.compile("(?<=[<>=])" + MATH + "(?![\\w])");
    private static final Set<String> BOUNDS = Set.of("gt", "gte", "lt", "lte", "from", "to", "min", "max");

    private Rewrites() {}

    static JsonNode tree(Question question) {
        try {
            return Json.parse(question.body().getBytes(StandardCharsets.UTF_8)).node();
        } catch (RequestException _) {
            return MissingNode.getInstance();
        }
    }

    /** Replaces {@code now} in the bounds of ranges and histograms, and in Lucene strings. */
    static Question fixNow(Question question, Instant now) {
        JsonNode body = tree(question);
        String anchor = now.truncatedTo(ChronoUnit.MILLIS).toString();
        return fix(body, anchor) ? new Question(question.method(), question.target(), body.toString()) : question;
    }

    private static boolean fix(JsonNode node, String anchor) {
        boolean changed = false;
        for (JsonNode child : node) {
            changed |= fix(child, anchor);
        }
        if (!(node instanceof ObjectNode object)) {
            return changed;
        }
        for (String bound : BOUNDS) {
            Matcher now = WHOLE.matcher(object.path(bound).asText());
            if (now.matches()) {
                object.put(bound, anchored(anchor, now));
                changed = true;
            }
        }
        if (object.path("query_string") instanceof ObjectNode options) {
            String text = options.path("query").asText();
            String inRanges = IN_RANGE.matcher(text).replaceAll(now -> anchored(anchor, now));
            String fixed = COMPARED.matcher(inRanges)
                    .replaceAll(now -> Matcher.quoteReplacement(QueryParserBase.escape(anchored(anchor, now))));
            options.put("query", fixed);
            changed |= !fixed.equals(text);
        }
        if (changed && object.has("format")) {
            object.put("format", object.path("format").asText() + "||" + ISO);
        }
        return changed;
    }

    private static String anchored(String anchor, MatchResult now) {
        return now.group(1).isEmpty() ? anchor : anchor + "||" + now.group(1);
    }

    /** Leaves out the logs after a time, which are the ones that keep arriving. */
    static Question upTo(Question question, String timeField, Instant time) {
        if (!(tree(question) instanceof ObjectNode body)) {
            return question;
        }
        ObjectNode bool = Json.MAPPER.createObjectNode();
        bool.set(
                "must",
                body.has("query") ? body.get("query") : body.objectNode().set("match_all", body.objectNode()));
        bool.putObject("must_not")
                .putObject("range")
                .putObject(timeField)
                .put("gt", time.toEpochMilli())
                .put("format", "epoch_millis");
        body.putObject("query").set("bool", bool);
        return new Question("POST", question.target(), body.toString());
    }
}
