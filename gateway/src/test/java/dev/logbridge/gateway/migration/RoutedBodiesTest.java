package dev.logbridge.gateway.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.FakeUpstream;
import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
import dev.logbridge.gateway.TestGateway.Client;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What routing makes of request bodies. The upstream takes anything, so each refusal is the gateway's. */
class RoutedBodiesTest {
    private static final String MOVED = "{'write':'clickhouse','read':'clickhouse'}";
    private static final String MANY = "{'a':[" + "1,".repeat(1_000_000) + "1]}";
    private static final String DEEP = "{'a':" + "[".repeat(200) + "]".repeat(200) + "}";

    private static FakeUpstream upstream;
    private static TestGateway gateway;
    private static Client root;

    @BeforeAll
    static void start(@TempDir Path data) {
        upstream = new FakeUpstream(Map.of());
        gateway = new TestGateway(data, upstream.settings());
        root = gateway.as("root");
        root.require("PUT /_logbridge/routes/moved-*", MOVED);
        root.require("PUT /moved-logs/_doc/1?refresh", "{'n':1}");
    }

    @AfterAll
    static void stop() {
        gateway.close();
        upstream.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/moved-logs/_search",
                "/plain-logs/_search",
                "/plain-logs/_count",
                "/plain-logs/_async_search",
                "/_msearch",
                "/_mget",
                "/_reindex",
                "/_aliases",
                "/_sql"
            })
    void aBodyThatMayNameAMovedIndexIsHeldToTheLimits(String path) {
        String form = path.equals("/_msearch") ? "{'index':'moved-logs'}\n%s\n" : "%s";
        assertRefused(root.send("POST " + path, form.formatted(MANY)), "values, keys and brackets");
        assertRefused(root.send("POST " + path, form.formatted(DEEP)), "nesting depth");
    }

    @Test
    void itemsAreCountedOverBothSides() {
        String searches = "{'index':'moved-logs'}\n{}\n{'index':'plain-logs'}\n{}\n";
        assertRefused(root.send("POST /_msearch", searches.repeat(501)), "searches in one");
        assertRefused(root.send("POST /plain-logs/_bulk", "{'index':{}}\n{}\n".repeat(250_001)), "items in one");
        String spread = IntStream.rangeClosed(0, 10_000)
                .mapToObj("{'delete':{'_index':'plain-%d','_id':'1'}}\n"::formatted)
                .collect(Collectors.joining());
        assertRefused(root.send("POST /_bulk", spread), "indices in one");
        assertRefused(root.send("POST /moved-logs/_bulk", "{'index':{'_source':" + MANY + "}}\n{}\n"), "values, keys");
    }

    @Test
    void whileElasticsearchHasEveryLogItJudgesWhatCannotBeRead() {
        root.require("DELETE /_logbridge/routes/moved-*?force", "");
        try {
            assertThat(List.of(
                            root.send("POST /_search", MANY),
                            root.send("POST /_msearch", "{}\n{}\n".repeat(1001)),
                            root.send("POST /_reindex", DEEP)))
                    .allMatch(answer -> answer.isUpstreams() && answer.status() == 200);
        } finally {
            root.require("PUT /_logbridge/routes/moved-*?force", MOVED);
        }
    }

    @Test
    void theSizeHoldsAfterDecompressionAndAStrangersBodyIsNotRead() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            byte[] mebibyte = " ".repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < 101; i++) {
                gzip.write(mebibyte);
            }
        }
        String line = "POST /plain-logs/_search";
        assertThat(root.sendBytes(line, packed.toByteArray(), "Content-Encoding", "gzip")
                        .status())
                .isEqualTo(413);
        Client stranger = gateway.sending("");
        assertThat(List.of(
                        stranger.sendBytes(line, packed.toByteArray(), "Content-Encoding", "gzip"),
                        stranger.sendBytes(line, new byte[10], "Content-Encoding", "gzip"),
                        stranger.send("POST /plain-logs/_doc", MANY)))
                .allMatch(answer -> answer.status() == 401 && !answer.isUpstreams());
    }

    @Test
    void beforeTheFirstFlagOnlyThoseWhomTheUpstreamTurnsAwayAreStopped() {
        root.require("DELETE /_logbridge/routes/moved-*?force", "");
        try {
            String line = "POST /plain-logs/_doc";
            byte[] large = new byte[100_000];
            Client stranger = gateway.sending("");
            assertThat(List.of(
                            stranger.sendBytes(line, large),
                            stranger.sendBytes(line, new byte[10], "Content-Encoding", "gzip"),
                            gateway.sending("Negotiate ticket").sendBytes(line, large)))
                    .allMatch(answer -> answer.status() == 401 && !answer.isUpstreams());
            assertThat(List.of(root.sendBytes(line, large), stranger.sendBytes(line, large, "Cookie", "root")))
                    .allMatch(answer -> answer.status() == 200 && answer.isUpstreams());
        } finally {
            root.require("PUT /_logbridge/routes/moved-*?force", MOVED);
        }
    }

    @Test
    void aLargeAnswerFromClickHouseIsStreamed() {
        String text = "x".repeat(5 << 20);
        root.require("PUT /moved-large", "{'mappings':{'dynamic':false}}");
        root.require("PUT /moved-large/_doc/1?refresh", "{'text':'" + text + "'}");
        assertThat(List.of(root.send("GET /moved-large/_search"), root.send("POST /moved-large/_msearch", "{}\n{}\n")))
                .allMatch(
                        answer -> answer.headers().firstValue("Content-Length").isEmpty())
                .allMatch(answer -> answer.json().findPath("text").asText().equals(text));
        Answer joined = root.send("POST /_msearch", "{'index':'moved-large'}\n{}\n{'index':'*-logs'}\n{}\n");
        assertThat(joined.at("/responses/0/hits/hits/0/_source/text").length()).isEqualTo(text.length());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            moved | /plain-logs/_search | {'aggs':{'terms':{'filter':LOOKUP}}}
            moved | /plain-logs/_search | {'query':{'wrapper':{'query':'WRAPPED'}}}
            moved | /_search | {'pit':{'id':'theirs'},'query':LOOKUP}
            moved | /plain-logs/_delete_by_query | {'query':LOOKUP}
            moved | /plain-logs/_explain/1 | {'query':LOOKUP}
            moved | /plain-logs/_validate/query | {'query':LOOKUP}
            moved | /_sql | {'query':'SELECT n FROM \\'plain-logs\\'','filter':LOOKUP}
            plain | /moved-logs/_update_by_query | {'query':LOOKUP}
            moved | /_reindex | {'source':{'index':'plain-logs','query':LOOKUP},'dest':{'index':'plain-more'}}
            plain | /_reindex | {'source':{'index':'moved-logs','query':LOOKUP},'dest':{'index':'moved-more'}}
            """)
    void aLookupNeverReadsTheSideThatLacksItsIndex(String looked, String path, String form) {
        String lookup = "{\"terms\":{\"n\":{\"index\":\"" + looked + "-logs\",\"id\":\"1\",\"path\":\"n\"}}}";
        String wrapped = Base64.getEncoder().encodeToString(lookup.getBytes(StandardCharsets.UTF_8));
        assertRefused(
                root.send("POST " + path, form.replace("LOOKUP", lookup).replace("WRAPPED", wrapped)),
                "one request over both sides");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'query':{'more_like_this':{'like':{'_index':'%s','_id':'1'}}}}",
                "{'query':{'more_like_this':{'like':'a','unlike':['b',{'_index':'%s','_id':'1'}]}}}",
                "{'query':{'percolate':{'field':'q','index':'%s','id':'1'}}}",
                "{'query':{'geo_shape':{'area':{'indexed_shape':{'index':'%s','id':'1'}}}}}",
                "{'runtime_mappings':{'more':{'type':'lookup','target_index':'%s'}}}"
            })
    void aQueryThatFetchesADocumentNeverReadsAnOldCopy(String form) {
        assertRefused(root.send("POST /plain-logs/_search", form.formatted("moved-logs")), "over both sides");
        assertThat(root.send("POST /plain-logs/_search", form.formatted("plain-logs")))
                .matches(Answer::isUpstreams);
    }

    @ParameterizedTest
    @ValueSource(strings = {"_search", "_count", "_async_search", "_delete_by_query", "_explain/1"})
    void aQueryThatIsNotJsonIsRefused(String api) {
        String yaml = "query: {terms: {n: {index: moved-logs, id: a, path: n}}}";
        String path = "/plain-logs/" + api;
        assertRefused(
                root.sendBytes(
                        "POST " + path, yaml.getBytes(StandardCharsets.UTF_8), "Content-Type", "application/yaml"),
                "without a body of JSON");
        assertRefused(
                root.send("GET " + path + "?source_content_type=application/yaml&source="
                        + URLEncoder.encode(yaml, StandardCharsets.UTF_8)),
                "without a body of JSON");
        assertThat(root.send("GET " + path + "?source_content_type=application/json&source=%7B%7D"))
                .matches(Answer::isUpstreams);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            /_sql; DESCRIBE "X-logs"; "n"
            /_sql; /* all */ desc "X-logs"; "n"
            /_sql; SHOW COLUMNS IN "X-logs"; "n"
            /_sql; SHOW TABLES LIKE 'X_lo%'; "moved-logs"
            /_sql; DESCRIBE LIKE 'X%'; error
            /_plugins/_sql; DESCRIBE TABLES LIKE X%; written to ClickHouse alone
            /_query; FROM plain-logs, /* and */ X-logs; written to ClickHouse alone
            /_plugins/_ppl; source=X-logs | where source = 'moved-logs'; written to ClickHouse alone
            /_opendistro/_ppl; search n=1 index = plain-logs, `X-logs`; written to ClickHouse alone
            /_plugins/_ppl; describe X-logs; written to ClickHouse alone
            /_plugins/_ppl; source=plain-logs | lookup X-logs n; written to ClickHouse alone
            /_plugins/_ppl; source=plain-logs | left join on a.n = b.n X-logs; written to ClickHouse alone
            /_plugins/_ppl; source=plain-logs | where n in [ source=X-logs | fields n ]; written to ClickHouse alone
            """)
    void aStatementOnAMovedIndexIsAnsweredHereOrRefused(String path, String form, String expected) {
        Function<String, Answer> ask = name -> root.sendBytes(
                "POST " + path,
                Json.MAPPER
                        .createObjectNode()
                        .put("query", form.replace("X", name))
                        .toString()
                        .getBytes(StandardCharsets.UTF_8));
        assertThat(ask.apply("moved").text()).contains(expected);
        assertThat(ask.apply("plain")).matches(Answer::isUpstreams);
    }

    @ParameterizedTest
    @ValueSource(strings = {" /* new */ ", " -- new\\n", ""})
    void sqlOnAMovedIndexIsKnownHoweverItIsSpaced(String gap) {
        Answer answer = root.send("POST /_sql", "{'query':'SELECT n FROM" + gap + "\\'moved-logs\\''}");
        assertThat(answer.at("/rows/0/0")).as(answer.text()).isEqualTo("1");
    }

    @Test
    void anAliasWhoseIndexIsInTheBodyGoesToItsSide() {
        root.require("PUT /_alias/newest", "{'index':'moved-logs'}");
        assertThat(root.send("GET /newest/_count").at("/count")).isEqualTo("1");
    }

    private static void assertRefused(Answer answer, String reason) {
        assertThat(answer.text()).contains(reason);
        assertThat(answer.status()).isEqualTo(400);
    }
}
