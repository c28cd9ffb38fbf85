package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.generator.Dice;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.compare.Answer;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Text made of what is special in SQL, patterns, formats and headers finds its own log, and no other. */
class TextStaysTextTest {
    private static final String PREFIX = Servers.uniqueName();
    private static final int TEXTS = Integer.getInteger("texts", 40);
    private static final List<String> PIECES = List.of(
            "'",
            "''",
            "\\",
            "\\'",
            "\"",
            "`",
            "--",
            "/*",
            "*/",
            ";",
            ")",
            "(",
            "' OR 1=1 --",
            "') OR ('1'='1",
            "%",
            "_",
            "%s",
            "%1$s",
            "{p0:String}",
            "{0}",
            "$1",
            "$$",
            "?",
            "*",
            "[a]",
            "^",
            "|",
            "+",
            "\\N",
            "\\x41",
            "\\0",
            "NULL",
            "\0",
            "\1",
            "\t",
            "\n",
            "\r\n",
            "\u007f",
            "\u0085",
            "\u2028",
            "\ufeff",
            "\u02bc",
            "\u2019",
            "é",
            "\ud83d\ude00",
            " ",
            "<b>",
            "&",
            "#",
            ",",
            ":",
            "=",
            "@",
            "a",
            " FORMAT CSV",
            " SETTINGS readonly=0",
            "sleep(3)");

    private final Backend backend = Servers.logbridge();
    private final Dice dice = new Dice(Long.getLong("seed", 1));

    @AfterAll
    static void remove() {
        Servers.logbridge().send("DELETE", "/" + PREFIX + "*");
    }

    @Test
    void asAValueOrAnId() {
        String index = PREFIX + "-values";
        List<String> texts = texts(TEXTS, PIECES);
        load(index, texts.stream().map(text -> Dice.object().put("v", text)).toList(), texts);
        for (String text : texts) {
            ObjectNode search = Dice.object();
            ObjectNode filters = search.withObject("/aggs/each/filters/filters");
            filters.withObject("/term/term").put("v.keyword", text);
            filters.withObject("/terms/terms").putArray("v.keyword").add(text).add("absent");
            filters.withObject("/id/ids").putArray("values").add(text);
            filters.withObject("/range/range/v.keyword").put("gte", text).put("lte", text);
            filters.withObject("/wildcard/wildcard").put("v.keyword", text.replaceAll("[*?\\\\]", "\\\\$0"));
            filters.withObject("/regexp/regexp").put("v.keyword", text.replaceAll("\\p{Punct}", "\\\\$0"));
            filters.withObject("/script/script/script")
                    .put("source", "doc['v.keyword'].value == params.v")
                    .putObject("params")
                    .put("v", text);
            search.withObject("/aggs/prefix/filter/prefix").put("v.keyword", text);
            search.withObject("/aggs/missing/terms").put("field", "absent").put("missing", text);
            search.withObject("/post_filter/term").put("v.keyword", text);
            JsonNode reply = search(index, search);

            reply.at("/aggregations/each/buckets")
                    .forEachEntry((kind, bucket) -> assertThat(
                                    bucket.path("doc_count").asInt())
                            .as("%s of %s", kind, text)
                            .isEqualTo(1));
            assertThat(reply.at("/aggregations/each/buckets")).hasSize(filters.size());
            assertThat(reply.at("/aggregations/prefix/doc_count").asLong())
                    .isEqualTo(
                            texts.stream().filter(each -> each.startsWith(text)).count());
            assertThat(reply.at("/aggregations/missing/buckets/0/key").asText()).isEqualTo(text);
            assertThat(reply.at("/hits/hits/0/_id").asText()).isEqualTo(text);
            assertThat(reply.at("/hits/hits/0/_source/v").asText()).isEqualTo(text);
        }
    }

    /** There are more fields than columns, so both ways of storing one are tried. */
    @Test
    void asAFieldName() {
        String index = PREFIX + "-fields";
        List<String> names = texts(
                TEXTS, PIECES.stream().filter(piece -> !piece.contains("*")).toList());
        ObjectNode filler = Dice.object();
        for (int i = 0; i < 256 - TEXTS / 2; i++) {
            filler.put("filler" + i, i);
        }
        load(index, List.of(filler), List.of("filler"));
        load(
                index,
                names.stream()
                        .map(name -> Dice.object().put(name, names.indexOf(name)))
                        .toList(),
                names);
        for (String name : names) {
            ObjectNode search = Dice.object();
            search.withObject("/query/exists").put("field", name);
            search.putArray("sort").addObject().put(name, "asc");
            search.withObject("/aggs/values/terms").put("field", name);
            JsonNode reply = search(index, search);

            assertThat(reply.at("/hits/hits").findValuesAsText("_id")).containsExactly(name);
            assertThat(reply.at("/hits/hits/0/_source").has(name)).isTrue();
            assertThat(reply.at("/aggregations/values/buckets/0/key").asInt(-1)).isEqualTo(names.indexOf(name));
        }
    }

    @Test
    void asAnIndexName() {
        List<String> allowed = PIECES.stream()
                .map(piece -> piece.toLowerCase(Locale.ROOT))
                .filter(piece -> piece.chars().noneMatch(c -> "\\/*?\"<>| ,#:".indexOf(c) >= 0))
                .toList();
        for (String text : texts(TEXTS / 4, allowed)) {
            String index = PREFIX + text;
            String path = URLEncoder.encode(index, StandardCharsets.UTF_8);
            load(path, List.of(Dice.object().put("a", 1)), List.of("1"));
            ObjectNode search = Dice.object();
            search.withObject("/query/term").put("_index", index);
            search.withObject("/aggs/names/terms").put("field", "_index");
            JsonNode reply = search(PREFIX + "*", search);

            assertThat(reply.at("/hits/hits").findValuesAsText("_index")).containsExactly(index);
            assertThat(reply.at("/aggregations/names").findValuesAsText("key")).containsExactly(index);
        }
        for (String text : texts(TEXTS, PIECES)) {
            Answer refused = backend.send("PUT", "/" + URLEncoder.encode(PREFIX + text + "|", StandardCharsets.UTF_8));
            assertThat(refused.body().at("/error/type").asText()).isEqualTo("invalid_index_name_exception");
        }
    }

    /** Every piece is in one of the first few. */
    private List<String> texts(int count, List<String> pieces) {
        var texts = new LinkedHashSet<String>();
        var unused = new ArrayList<>(pieces);
        while (texts.size() < count) {
            var text = new StringBuilder("x");
            for (int length = dice.between(1, 6); length > 0; length--) {
                text.append(unused.isEmpty() ? dice.pick(pieces) : unused.remove(dice.between(0, unused.size() - 1)));
            }
            texts.add(text.toString());
        }
        return List.copyOf(texts);
    }

    private void load(String index, List<ObjectNode> logs, List<String> ids) {
        var bulk = new StringBuilder();
        for (int i = 0; i < logs.size(); i++) {
            ObjectNode action = Dice.object();
            action.putObject("index").put("_id", ids.get(i));
            bulk.append(action).append('\n').append(logs.get(i)).append('\n');
        }
        backend.require("POST", "/" + index + "/_bulk?refresh", bulk.toString());
    }

    private JsonNode search(String index, ObjectNode body) {
        return backend.require("POST", "/" + index + "/_search", body.toString())
                .body();
    }
}
