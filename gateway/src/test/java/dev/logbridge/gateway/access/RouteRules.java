package dev.logbridge.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
import dev.logbridge.gateway.TestGateway.Client;
import dev.logbridge.gateway.http.Route;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Nobody but its owner learns of, or changes, anything blue. Whatever must not be read has "secret" in it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RouteRules {
    TestGateway gateway;
    Client root;
    private Client blue;
    Client green;
    private String scroll;
    String pointInTime;
    private String asyncSearch;
    private String task;
    private String untouched;

    private record Row(String pattern, String outcome, String query, String body) {
        static final Row DEFAULT = new Row(".*", "403", "", "");

        static Row parse(String line) {
            String[] cells = (line + " | | | ").split(" \\|(?= )");
            return new Row(cells[0].strip(), cells[1].strip(), cells[2].strip(), cells[3].strip());
        }
    }

    /** Its callers are {@code root}, {@code none}, {@code green}, and {@code owner} of what is blue. */
    abstract TestGateway open(Path data);

    @BeforeAll
    void start(@TempDir Path data) {
        gateway = open(data);
        root = gateway.as("root");
        blue = gateway.as("owner");
        green = gateway.as("green");
        root.require("PUT /_index_template/streams", "{'index_patterns':['*-stream'],'data_stream':{}}");
        root.require("PUT /_ingest/pipeline/away", "{'processors':[{'set':{'field':'_index','value':'blue-logs'}}]}");
        blue.require("PUT /blue-logs", "{'aliases':{'blue-alias':{}}}");
        blue.require("PUT /blue-logs/_doc/1", "{'secretfield':'secretvalue'}");
        blue.require("PUT /blue-logs/_doc/2?refresh", "{'secretfield':'secretvalue'}");
        blue.require("POST /blue-stream/_doc?refresh", "{'@timestamp':1,'secretfield':'secretvalue'}");
        green.require("PUT /green-logs/_doc/1?refresh", "{'colour':'green'}");
        green.require("POST /green-stream/_doc?refresh", "{'@timestamp':1}");
        root.require("PUT /blue-logs,green-logs/_alias/green-both", "");
        root.require("PUT /green-logs/_alias/shared", "");
        scroll = blue.require("GET /blue-logs/_search?scroll=1h&size=1", "").at("/_scroll_id");
        pointInTime = blue.require("POST /blue-logs/_pit?keep_alive=1h", "").at("/id");
        asyncSearch = blue.require("POST /blue-logs/_async_search?keep_on_completion=true", "")
                .at("/id");
        task = blue.require(
                        "POST /blue-logs/_update_by_query?wait_for_completion=false&scroll_size=1"
                                + "&requests_per_second=0.0001",
                        "{'script':{'source':'ctx.op = params.op','params':{'op':'noop'}}}")
                .at("/task");
        untouched = blueState();
    }

    @AfterAll
    void stop() {
        try {
            assertThat(blueState()).isEqualTo(untouched);
            assertThat(blue.send("GET /_search/scroll/" + scroll).text()).contains("secretvalue");
            assertThat(blue.send("POST /_search", "{'pit':{'id':'" + pointInTime + "'}}")
                            .text())
                    .contains("secretvalue");
            assertThat(blue.send("GET /_async_search/" + asyncSearch).text()).contains("secretvalue");
            assertThat(blue.send("GET /_tasks/" + task).at("/completed")).isEqualTo("false");
        } finally {
            gateway.close();
        }
    }

    String blueState() {
        root.require("POST /_refresh", "");
        return Stream.of("/blue-*", "/blue-*/_search?filter_path=hits", "/_data_stream/blue-*", "/_index_template")
                .map(path -> root.require("GET " + path, "").text())
                .collect(Collectors.joining("\n"));
    }

    @TestFactory
    Stream<DynamicTest> everyRouteKeepsStrangersOut() throws IOException {
        List<Row> rows;
        try (InputStream table = Objects.requireNonNull(getClass().getResourceAsStream("/route-rules.txt"))) {
            rows = new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(Row::parse)
                    .toList();
        }
        return gateway.routes().stream().map(route -> {
            String name = route.method() + " /" + String.join("/", route.template());
            Row row = rows.stream()
                    .filter(each -> name.matches(each.pattern()))
                    .findFirst()
                    .orElse(Row.DEFAULT);
            return DynamicTest.dynamicTest(name, () -> tryAsStrangers(route, row));
        });
    }

    private void tryAsStrangers(Route route, Row row) {
        String line = route.method() + " /"
                + route.template().stream().map(part -> fill(part, route)).collect(Collectors.joining("/"))
                + (row.query().isEmpty() ? "" : "?" + row.query());
        String body = row.body().replace(';', '\n').replace("SCROLL", scroll).replace("PIT", pointInTime);
        assertThat(gateway.sending("").send(line, body).status() == 401)
                .as("%s needs credentials", line)
                .isEqualTo(!row.outcome().equals("public"));
        for (String stranger : List.of("none", "green")) {
            Answer answer = gateway.as(stranger).send(line, body);
            String told = line + " told " + stranger + " " + answer.status() + " " + answer.text();
            assertThat(answer.text()).as(told).doesNotContain("secret");
            if (!(line + body).contains("blue")) {
                assertThat(answer.text()).as(told).doesNotContain("blue-");
            }
            if (answer.isUpstreams() || answer.text().contains("one request over both sides")) {
                continue;
            }
            switch (row.outcome()) {
                case "public", "open" -> assertThat(answer.status()).as(told).isLessThan(500);
                case "hides" -> {
                    assertThat(answer.text()).as(told).doesNotContain("blue-");
                    assertThat(blue.send(line, body).text()).as(line).containsAnyOf("blue-", "secret");
                }
                case "items" ->
                    assertThat(answer.json().elements())
                            .toIterable()
                            .filteredOn(value -> value.isArray())
                            .singleElement()
                            .satisfies(items -> assertThat(items)
                                    .as(told)
                                    .isNotEmpty()
                                    .allMatch(item -> item.toString().contains("security_exception")));
                default -> assertThat(answer.status()).as(told).isEqualTo(Integer.parseInt(row.outcome()));
            }
        }
        green.send("PUT /green-*/_settings", "{'index.blocks.write':null}");
    }

    private String fill(String part, Route route) {
        List<String> path = route.template();
        return switch (part) {
            case "{index}" -> path.contains("_rollover") ? "blue-alias" : "blue-logs";
            case "{name}" ->
                path.contains("_data_stream") ? "blue-stream" : path.contains("_settings") ? "index.*" : "blue-alias";
            case "{scroll_id}" -> scroll;
            case "{id}" -> path.contains("_async_search") ? asyncSearch : path.contains("_tasks") ? task : "1";
            case "{fields}" -> "*";
            case "{block}" -> "write";
            case "{metric}" -> "docs";
            default -> part.startsWith("{") ? "blue-logs" : part;
        };
    }
}
