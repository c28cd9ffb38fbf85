package dev.logbridge.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scrolls and points in time give every log of their moment once, whatever is written between their pages. */
class StableViewsTest {
    private static final int LOGS = 60;
    private static final List<String> ORIGINALS =
            IntStream.range(0, LOGS).mapToObj(id -> id + ":original").toList();

    private final Backend gateway = Servers.logbridge();
    private final String prefix = Servers.uniqueName();
    private int rounds;

    /** Two indices, with many equal times and some logs that have none. */
    @BeforeEach
    void load() {
        var bulk = new StringBuilder();
        for (int id = 0; id < LOGS; id++) {
            bulk.append(write(id, "original"));
        }
        gateway.require("POST", "/_bulk?refresh=true", bulk.toString());
    }

    @AfterEach
    void deleteIndices() {
        gateway.require("DELETE", "/" + index(0) + "," + index(1), "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\"_doc\"", "{\"@timestamp\":\"desc\"}", "{\"@timestamp\":\"asc\"}", "{\"group\":\"desc\"}"})
    void aScrollIgnoresLaterWrites(String sort) {
        assertThat(drain(openScroll("\"sort\":" + sort))).containsExactlyInAnyOrderElementsOf(ORIGINALS);
    }

    @Test
    void slicesShareTheLogsBetweenThem() {
        List<JsonNode> opened = IntStream.range(0, 3)
                .mapToObj(id -> openScroll("\"slice\":{\"id\":" + id + ",\"max\":3}"))
                .toList();
        List<List<String>> slices = opened.stream().map(this::drain).toList();
        assertThat(slices).noneMatch(List::isEmpty);
        assertThat(slices.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(ORIGINALS);
    }

    @Test
    void aPointInTimeIgnoresLaterWrites() {
        String id = post("/" + prefix + "*/_pit?keep_alive=1m", "").path("id").asText();
        var seen = new ArrayList<String>();
        String after = "";
        JsonNode hits;
        do {
            disturb();
            JsonNode page = post("/_search", """
                    {"pit":{"id":"%s"},"size":25,"sort":{"@timestamp":"desc"},"aggs":{"n":{"sum":{"field":"group"}}}%s}
                    """.formatted(id, after));
            assertThat(page.at("/hits/total/value").asInt()).isEqualTo(LOGS);
            assertThat(page.at("/aggregations/n/value").asInt()).isEqualTo(LOGS);
            hits = page.at("/hits/hits");
            hits.forEach(hit -> seen.add(describe(hit)));
            after = ",\"search_after\":" + hits.path(hits.size() - 1).path("sort");
        } while (!hits.isEmpty());
        gateway.require("DELETE", "/_pit", "{\"id\":\"" + id + "\"}");
        assertThat(seen).containsExactlyInAnyOrderElementsOf(ORIGINALS);
        assertThat(post("/" + prefix + "*/_count?q=state:original", "")
                        .path("count")
                        .asInt())
                .isLessThan(LOGS);
    }

    private JsonNode openScroll(String option) {
        return post("/" + prefix + "*/_search?scroll=1m", "{\"size\":11," + option + "}");
    }

    private List<String> drain(JsonNode first) {
        var seen = new ArrayList<String>();
        String id = first.path("_scroll_id").asText();
        disturb();
        JsonNode page = first;
        while (!page.at("/hits/hits").isEmpty()) {
            page.at("/hits/hits").forEach(hit -> seen.add(describe(hit)));
            page = post("/_search/scroll?scroll=1m&scroll_id=" + id, "");
        }
        assertThat(page.at("/hits/total/value").asInt()).isEqualTo(seen.size());
        gateway.require("DELETE", "/_search/scroll/" + id, "");
        return seen;
    }

    /** Adds, replaces and deletes logs all along the order. */
    private void disturb() {
        var bulk = new StringBuilder();
        for (int id = rounds++; id < LOGS - 1; id += 7) {
            bulk.append(write(LOGS + id, "added")).append(write(id, "replaced")).append(action("delete", id + 1));
        }
        gateway.require("POST", "/_bulk?refresh=true", bulk.toString());
    }

    private String write(int id, String state) {
        String time = id % 9 == 8 ? "" : "\"@timestamp\":\"2024-05-0%dT00:00:00Z\",".formatted(1 + id % 5);
        return action("index", id) + "{%s\"group\":%d,\"state\":\"%s\"}\n".formatted(time, id % 3, state);
    }

    private String action(String name, int id) {
        return "{\"%s\":{\"_index\":\"%s\",\"_id\":\"%d\"}}\n".formatted(name, index(id), id);
    }

    private String index(int id) {
        return prefix + (id % 2 == 0 ? "-even" : "-odd");
    }

    private JsonNode post(String target, String body) {
        return gateway.require("POST", target, body).body();
    }

    private static String describe(JsonNode hit) {
        return hit.path("_id").asText() + ":" + hit.at("/_source/state").asText();
    }
}
