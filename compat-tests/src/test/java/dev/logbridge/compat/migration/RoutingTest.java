package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.access.Credentials;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Pass-through, flags, and requests that need both sides. */
class RoutingTest {
    private static final Stand STAND = Stand.shared();
    private static final String PREFIX = Servers.uniqueName();
    private static final String OLD = PREFIX + "-old";
    private static final String BOTH = PREFIX + "-both";
    private static final String MOVED = PREFIX + "-moved";
    private static final String REFUSED_QUERY =
            "{'query':{'more_like_this':{'fields':['level'],'like':'error','min_term_freq':1}}}";

    @BeforeAll
    static void threeStages() {
        STAND.index(OLD, 3);
        STAND.index(BOTH, 4);
        STAND.index(MOVED, 5);
        STAND.direct("PUT", "/" + BOTH + "/_alias/" + PREFIX + "errors", "{'filter':{'term':{'level':'error'}}}");
        STAND.direct("PUT", "/" + OLD + "," + MOVED + "/_alias/" + PREFIX + "span", "");
        STAND.move(BOTH, "both", "clickhouse");
        STAND.move(MOVED + "*", "clickhouse", "clickhouse");
        STAND.ok("PUT", "/" + MOVED + "/_doc/new?refresh", "{'n':5,'only_here':1.10}");
        STAND.ok("PUT", "/" + MOVED + "-later/_doc/1?refresh", "{'n':'text'}");
    }

    @AfterAll
    static void forgetFlags() {
        STAND.ok("DELETE", "/_logbridge/routes/" + MOVED + "*?force", "");
    }

    @Test
    void whatIsNotMigratedPassesUnchanged() {
        for (String target : List.of(
                "/?pretty",
                "/" + OLD + "/_doc/1?format=yaml",
                "/no-such-index/_search",
                "/_no_such_api/a/b/c/d",
                "/_cat/plugins?v",
                "/" + OLD + "/_count?q=level:(é|x)")) {
            Stand.Reply expected = Stand.send(STAND.elasticsearch(), "GET", target, "", Map.of("X-Opaque-Id", "a"));
            Stand.Reply actual = Stand.send(STAND.gateway(), "GET", target, "", Map.of("X-Opaque-Id", "a"));
            var headers = new HashMap<>(actual.http().headers().map());
            assertThat(headers.remove("x-logbridge-backend")).containsExactly("elasticsearch");
            assertThat(headers)
                    .isEqualTo(new HashMap<>(expected.http().headers().map()));
            assertThat(List.of(actual.status(), actual.text())).isEqualTo(List.of(expected.status(), expected.text()));
        }
        assertThat(STAND.send("HEAD", "/" + OLD, "").status()).isEqualTo(200);
    }

    @Test
    void sniffingFindsOnlyTheGateway() {
        String gateway = STAND.gateway().url().getAuthority();
        assertThat(STAND.get("/_nodes/_all/http?filter_path=nodes.*.http")
                        .body()
                        .findValuesAsText("publish_address"))
                .containsExactly(gateway);
        assertThat(STAND.get("/_cat/nodes?h=http_address").text().strip()).isEqualTo(gateway);
    }

    @Test
    void aSearchGoesToASideThatHoldsAllOfIt() {
        assertCount(BOTH, "clickhouse", 4);
        assertCount(PREFIX + "errors", "clickhouse", 2);
        assertCount(BOTH + "," + OLD, "elasticsearch", 7);
        assertCount(BOTH + "," + MOVED, "clickhouse", 10);
        assertCount(PREFIX + "-*,-" + OLD, "clickhouse", 11);
        assertCount(PREFIX + "-*,-" + MOVED + ",-" + MOVED + "-later", "elasticsearch", 7);
        for (String divided : List.of(OLD + "," + MOVED, PREFIX + "-*", PREFIX + "span", "_all")) {
            assertThat(STAND.get("/" + divided + "/_search").reason())
                    .contains("one request over both sides", MOVED + "*");
        }
        String lookup = "{'query':{'terms':{'n':{'index':'%s','id':'new','path':'n'}}}}".formatted(MOVED);
        assertThat(STAND.send("POST", "/" + OLD + "/_search", lookup).reason()).contains("both sides");
    }

    private static void assertCount(String expression, String side, int count) {
        Stand.Reply reply = STAND.ok("GET", "/" + expression + "/_count", "");
        assertThat(List.of(reply.backend(), reply.body().path("count").asInt()))
                .as(expression)
                .isEqualTo(List.of(side, count));
    }

    @Test
    void aRefusalFallsBackAndIsCounted() {
        long before = STAND.tally("patterns", BOTH).path("fallbacks").asLong();
        assertThat(STAND.ok("POST", "/" + BOTH + "/_search", REFUSED_QUERY).backend())
                .isEqualTo("elasticsearch");
        JsonNode tally = STAND.tally("patterns", BOTH);
        assertThat(tally.path("fallbacks").asLong()).isEqualTo(before + 1);
        assertThat(tally.path("fallback_reasons").toString()).contains("more_like_this");
        assertThat(STAND.send("POST", "/" + MOVED + "/_search", REFUSED_QUERY).reason())
                .contains("more_like_this");
        String failsLate = "{'aggs':{'a':{'avg':{'field':'level'}}}}";
        assertThat(STAND.send("POST", "/" + BOTH + "/_async_search?wait_for_completion_timeout=1m", failsLate)
                        .backend())
                .isEqualTo("elasticsearch");
    }

    @Test
    void sqlOnAMovedIndexIsAnsweredHere() {
        JsonNode first = STAND.ok(
                        "POST",
                        "/_sql",
                        "{'query':'SELECT n FROM \\\"%s\\\" ORDER BY n','fetch_size':4}".formatted(MOVED))
                .body();
        assertThat(STAND.ok("POST", "/_sql", "{'cursor':" + first.path("cursor") + "}")
                        .body()
                        .path("rows")
                        .toString())
                .isEqualTo("[[4],[5]]");
    }

    @Test
    void aMultiSearchIsJoinedInOrder() {
        String body = Stream.of(MOVED, OLD, BOTH, PREFIX + "span")
                        .map("{'index':'%s'}\n{}\n"::formatted)
                        .collect(Collectors.joining())
                + "{}\n" + REFUSED_QUERY + "\n";
        Stand.Reply reply = STAND.ok("POST", "/" + BOTH + "/_msearch?rest_total_hits_as_int=true", body);
        assertThat(reply.backend()).isEqualTo("mixed");
        assertThat(reply.body()
                        .path("responses")
                        .valueStream()
                        .map(each -> each.path("status") + ":"
                                + each.at("/hits/total").asText()))
                .containsExactly("200:6", "200:3", "200:4", "400:", "200:0");
        assertThat(reply.text()).as("sources stay as they were sent").contains("1.10");
        assertThat(STAND.ok("POST", "/" + BOTH + "/_msearch?filter_path=responses.status", body)
                        .text())
                .isEqualTo("{'responses':[{'status':200},{'status':200},{'status':200},{'status':400},{'status':200}]}"
                        .replace('\'', '"'));
    }

    @Test
    void bulkAndMultiGetAreJoinedInOrder() {
        String here = MOVED + "-bulk";
        String there = PREFIX + "bulk";
        Stand.Reply written = STAND.send("POST", "/" + there + "/_bulk", """
                {'index':{'_index':'%1$s','_id':'a'}}
                {'n':1}
                {'index':{'_id':'b'}}
                {'n':2}
                {'create':{'_index':'%1$s','_id':'a'}}
                {'n':3}
                {'delete':{'_id':'c'}}
                """.formatted(here));
        assertThat(written.backend()).isEqualTo("mixed");
        assertThat(written.body().path("errors").asBoolean()).isTrue();
        assertThat(written.body().path("items").findValuesAsText("status")).containsExactly("201", "201", "409", "404");
        Stand.Reply read = STAND.ok(
                "POST",
                "/" + there + "/_mget",
                "{'docs':[{'_id':'b'},{'_index':'%s','_id':'a'},{'_id':'c'}]}".formatted(here));
        assertThat(read.backend()).isEqualTo("mixed");
        assertThat(read.body()
                        .path("docs")
                        .valueStream()
                        .map(doc -> doc.at("/_source/n").asInt()))
                .containsExactly(2, 1, 0);
        assertThat(STAND.elasticsearch().send("GET", "/" + here).status()).isEqualTo(404);
        STAND.ok("DELETE", "/" + here, "");
        assertThat(STAND.get("/" + here).status()).isEqualTo(404);
    }

    @Test
    void listingsCoverBothSides() {
        String all = PREFIX + "-*";
        JsonNode fields = STAND.ok("GET", "/" + all + "/_field_caps?fields=n,only_here", "")
                .body()
                .path("fields");
        assertThat(fields.at("/n/long/indices").valueStream().map(JsonNode::asText))
                .containsExactly(BOTH, MOVED, OLD);
        assertThat(fields.at("/n/text/indices/0").asText()).isEqualTo(MOVED + "-later");
        assertThat(fields.path("only_here").toString())
                .isEqualTo("{\"float\":{\"type\":\"float\",\"searchable\":true,\"aggregatable\":true}}");
        assertThat(STAND.get("/_resolve/index/" + all).body().path("indices").findValuesAsText("name"))
                .containsExactly(BOTH, MOVED, MOVED + "-later", OLD);
        assertThat(STAND.get("/_cat/indices/" + all + "?h=index,docs.count&s=docs.count:desc")
                        .text()
                        .split("\\s+"))
                .containsExactly(MOVED, "6", BOTH, "4", OLD, "3", MOVED + "-later", "1");
        assertThat(STAND.get("/_cat/indices/" + all + "?format=json").body().findValuesAsText("health"))
                .hasSize(4);
        JsonNode mappings = STAND.get("/" + all + "/_mapping").body();
        assertThat(mappings).hasSize(4);
        assertThat(mappings.path(MOVED).at("/mappings/properties").has("only_here"))
                .isTrue();
    }

    @Test
    void cursorsGoBackToTheirOwnerWhateverTheFlagsBecome() {
        String index = STAND.index(3);
        STAND.move(index, "both", "elasticsearch");
        JsonNode theirs = STAND.ok("GET", "/" + index + "/_search?scroll=1m&size=2", "")
                .body()
                .path("_scroll_id");
        STAND.flags(index, "both", "clickhouse");
        JsonNode ours = STAND.ok("GET", "/" + index + "/_search?scroll=1m&size=2", "")
                .body()
                .path("_scroll_id");
        JsonNode pit = STAND.ok("POST", "/" + index + "/_pit?keep_alive=1m&filter_path=id", "")
                .body();
        String async = STAND.ok("POST", "/" + index + "/_async_search?keep_on_completion=true", "{}")
                .body()
                .path("id")
                .asText();
        assertThat(STAND.ok("POST", "/_search/scroll", "{'scroll':'1m','scroll_id':" + theirs + "}")
                        .backend())
                .isEqualTo("elasticsearch");
        STAND.ok("DELETE", "/_logbridge/routes/" + index, "");
        assertThat(List.of(
                        STAND.ok("GET", "/_search/scroll?scroll=1m&scroll_id=" + ours.asText(), ""),
                        STAND.ok("POST", "/_search", "{'pit':" + pit + "}"),
                        STAND.ok("DELETE", "/_pit", pit.toString()),
                        STAND.ok("GET", "/_async_search/" + async, "")))
                .extracting(Stand.Reply::backend)
                .containsOnly("clickhouse");
        assertThat(STAND.ok("DELETE", "/_search/scroll", "{'scroll_id':[" + ours + "," + theirs + "]}")
                        .body()
                        .path("num_freed")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void sequenceNumbersComeFromTheSideThatJudgesWrites() {
        assertThat(STAND.get("/" + BOTH + "/_doc/1").backend()).isEqualTo("elasticsearch");
        assertThat(STAND.ok("POST", "/" + BOTH + "/_search", "{'seq_no_primary_term':true}")
                        .backend())
                .isEqualTo("elasticsearch");
        assertThat(STAND.get("/" + MOVED + "/_doc/1").backend()).isEqualTo("clickhouse");
    }

    @Test
    void aRolloutIsStickyAndOnlyGrows() {
        String index = STAND.index(1);
        STAND.move(index, "both", "elasticsearch");
        IntFunction<List<String>> served = percent -> {
            STAND.ok(
                    "PUT",
                    "/_logbridge/routes/" + index,
                    "{'write':'both','read':'clickhouse','rollout':{'percent':%d,'users':['u0'],'header':{'name':'X-Team','value':'a'}}}"
                            .formatted(percent));
            return IntStream.range(0, 40)
                    .mapToObj(n -> "u" + n)
                    .filter(user -> sideFor(
                                    index,
                                    "Authorization",
                                    new Credentials(Credentials.Scheme.BASIC, user, "p").header())
                            .equals("clickhouse"))
                    .toList();
        };
        assertThat(served.apply(0)).containsExactly("u0");
        assertThat(List.of(sideFor(index, "X-Team", "a"), sideFor(index, "X-Team", "b")))
                .containsExactly("clickhouse", "elasticsearch");
        List<String> quarter = served.apply(25);
        assertThat(quarter).hasSizeBetween(4, 18);
        assertThat(served.apply(75)).hasSizeBetween(22, 37).containsAll(quarter);
    }

    private static String sideFor(String index, String header, String value) {
        return Stand.send(STAND.gateway(), "GET", "/" + index + "/_count", "", Map.of(header, value))
                .backend();
    }

    @Test
    void guardsNameWhatIsMissingAndForceIsRecorded() {
        String index = STAND.index(2);
        assertThat(STAND.tryFlags(index, "clickhouse", "clickhouse").status()).isEqualTo(409);
        STAND.migrate(index);
        STAND.ok("PUT", "/" + index + "/_doc/late", "{}");
        assertThat(STAND.tryFlags(index, "both", "clickhouse").reason())
                .contains("writes that did not go to ClickHouse");
        STAND.flags(index, "both", "elasticsearch");
        STAND.awaitReady(index);
        STAND.assertSameLogs(index);

        STAND.flags(index, "clickhouse", "clickhouse");
        STAND.flags(index, "both", "elasticsearch");
        STAND.flags(index, "clickhouse", "clickhouse");
        STAND.ok("PUT", "/" + index + "/_doc/only-here", "{}");
        assertThat(STAND.tryFlags(index, "both", "elasticsearch").reason()).contains("Elasticsearch has missed writes");
        assertThat(STAND.send("DELETE", "/_logbridge/routes/" + index, "").status())
                .isEqualTo(409);
        assertThat(STAND.command("migrate", index).output()).contains("written to ClickHouse alone");
        STAND.ok("PUT", "/_logbridge/routes/" + index + "?force", "{'write':'both','read':'elasticsearch'}");
        assertThat(STAND.get("/_logbridge/history")
                        .body()
                        .at("/changes/0/overridden/0")
                        .asText())
                .contains("missed writes");

        assertThat(STAND.command("migrate", index).output()).contains("[only-here] is not in Elasticsearch");
        assertThat(STAND.inClickHouse("GET", "/" + index + "/_doc/only-here", "")
                        .status())
                .as("nothing drops it unasked")
                .isEqualTo(200);
        assertThat(STAND.command("migrate", index, "--overwrite").exit()).isZero();
        STAND.assertSameLogs(index);
    }

    @Test
    void anIndexThatElasticsearchGaveUpSurvivesGoingBack() {
        String index = STAND.index(2);
        STAND.move(index, "clickhouse", "clickhouse");
        STAND.direct("DELETE", "/" + index, "");
        assertThat(STAND.tryFlags(index, "both", "elasticsearch").reason())
                .contains("is in ClickHouse and not in Elasticsearch");
        STAND.ok("PUT", "/_logbridge/routes/" + index, "{'write':'both','read':'elasticsearch','force':true}");
        STAND.ok("PUT", "/" + Servers.uniqueName(), "");
        assertThat(STAND.inClickHouse("GET", "/" + index + "/_count", "")
                        .body()
                        .path("count")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void badFlagsAreRefused() {
        for (String body : List.of(
                "{'write':'both'}",
                "{'write':'all','read':'shadow'}",
                "{'write':'both','read':'shadow','reed':1}",
                "{'write':'both','read':'shadow','rollout':{'percent':101}}",
                "{'write':'both','read':'shadow','rollout':{}}")) {
            assertThat(STAND.send("PUT", "/_logbridge/routes/" + OLD, body).status())
                    .as(body)
                    .isEqualTo(400);
        }
        assertThat(STAND.tryFlags("a,b", "both", "shadow").status()).isEqualTo(400);
        assertThat(STAND.tryFlags(PREFIX + "errors", "both", "shadow").reason()).contains("is an alias");
        Map<String, String> elsewhere = Map.of("Origin", "http://other.example");
        assertThat(Stand.send(STAND.gateway(), "DELETE", "/_logbridge/routes/" + BOTH, "", elsewhere)
                        .status())
                .isEqualTo(403);
        assertThat(STAND.get("/_logbridge/routes/" + OLD).status()).isEqualTo(404);
    }
}
