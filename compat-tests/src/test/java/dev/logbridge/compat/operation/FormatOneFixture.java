package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes {@code fixtures/format-1}: a data folder as a crash left it, and the answers of the release that wrote it. The
 * arguments are the command that runs that release.
 */
final class FormatOneFixture {
    static final Path STORE = Project.root().resolve("fixtures/format-1/store.tar.gz");
    static final Path ANSWERS = STORE.resolveSibling("answers.json");

    private static final int LOGS = 4500;
    private static final String[][] DEFINITIONS = {
        {"/_ilm/policy/long", "{'policy':{'phases':{'delete':{'min_age':'36500d','actions':{'delete':{}}}}}}"},
        {"/_ingest/pipeline/tag", "{'processors':[{'set':{'field':'tag','value':'piped'}}]}"},
        {"/_index_template/events", "{'index_patterns':['events'],'data_stream':{}}"},
        {
            "/_template/logs",
            "{'index_patterns':['logs-*'],'aliases':{'all':{}},'settings':{'index.lifecycle.name':'long'},'mappings':"
                    + "{'properties':{'level':{'type':'keyword'},'ip':{'type':'ip'},'at':{'type':'geo_point'},'nanos':"
                    + "{'type':'date_nanos'},'spans':{'type':'nested','properties':{'name':{'type':'keyword'}}}}}}"
        }
    };
    private static final Map<String, String> SEARCHES = new TreeMap<>(Map.of(
            "phrase", "{'match_phrase':{'message':'café number 3'}}",
            "network", "{'term':{'ip':'10.0.1.0/24'}}",
            "place", "{'geo_distance':{'distance':'200km','at':'2,2'}}",
            "nanos", "{'range':{'nanos':{'gt':'2026-05-01T00:00:00.000000004Z'}}}",
            "nested", "{'nested':{'path':'spans','query':{'term':{'spans.name':'s1'}}}}",
            "list", "{'term':{'tags.keyword':'t2'}}",
            "overflow", "{'exists':{'field':'rare'}}",
            "mixed types", "{'range':{'mixed':{'gte':3}}}",
            "never flushed", "{'term':{'late':true}}",
            "day", "{'range':{'@timestamp':{'gte':'2026-05-02'}}}"));

    private FormatOneFixture() {}

    public static void main(String[] release) throws IOException {
        Path folder = Files.createTempDirectory("format-1");
        int port = Server.freePort();
        var backend = new Backend(URI.create("http://127.0.0.1:" + port));
        var command = new ArrayList<>(List.of(release));
        command.addAll(List.of("serve", "--port", "" + port, "--data", folder.toString()));
        try (var gateway = new Child(command, folder.resolve("first.log"))) {
            gateway.awaitOutput("ready");
            write(backend);
            List<ProcessHandle> engines = gateway.process().descendants().toList();
            gateway.kill();
            engines.forEach(engine -> engine.onExit().join());
        }
        tar(folder, "--owner=0", "--group=0", "-czf", STORE.toString(), "engine/store");
        try (var gateway = new Child(command, folder.resolve("second.log"))) {
            gateway.awaitOutput("ready");
            Files.writeString(ANSWERS, answers(backend).toPrettyString() + "\n");
        }
        Project.deleteTree(folder);
    }

    static void tar(Path folder, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of("tar", "-C", folder.toString()));
        command.addAll(List.of(arguments));
        var tar = new Child(command, folder.resolve("tar.log"));
        assertThat(tar.awaitExit()).as(tar::output).isZero();
    }

    private static void write(Backend backend) {
        Stream.of(DEFINITIONS).forEach(definition -> send(backend, "PUT", definition[0], definition[1]));
        send(
                backend,
                "POST",
                "/_bulk?refresh",
                IntStream.range(0, LOGS).mapToObj(FormatOneFixture::item).collect(Collectors.joining()));
        send(backend, "POST", "/events/_doc?pipeline=tag", "{'@timestamp':'2026-05-01','n':-1}");
        send(backend, "PUT", "/logs-2026.05.01/_doc/id0?refresh", "{ 'n' : -2 }");
        send(backend, "POST", "/all/_delete_by_query?refresh", "{'query':{'terms':{'n':[7,100]}}}");
        send(backend, "POST", "/logs-2026.05.03/_doc?refresh", "{'n':-3}");
        send(backend, "DELETE", "/logs-2026.05.03", "");
        // The crash comes before these are flushed.
        send(
                backend,
                "POST",
                "/logs-2026.05.01/_bulk",
                "{'index':{}}\n{'n':-4,'late':true}\n{'index':{'_id':'id200'}}\n{'n':-5,'late':true}\n");
    }

    private static String item(int n) {
        int day = 1 + n % 2;
        return """
                {'index':{'_index':'logs-2026.05.0%d'%s}}
                {'@timestamp':'2026-05-0%1$dT%02d:00:00Z','n':%d,'level':'l%d','message':'Café number %d','ip':'10.0.%5$d.1',\
                'at':'%5$d,%5$d','nanos':'2026-05-01T00:00:00.00000000%6$dZ','ratio':0.%6$d5,'tags':['t%5$d','t%6$d'],\
                'spans':[{'name':'s%5$d'},{'name':'s9'}],'mixed':%s%s}
                """.formatted(
                        day,
                        n % 100 == 0 ? ",'_id':'id" + n + "'" : "",
                        n % 24,
                        n,
                        n % 3,
                        n % 7,
                        n % 5 == 4 ? "'word'" : n % 5,
                        n % 400 == 1 ? ",'rare':" + n : "");
    }

    /** Every log with its id and version, as a digest; a search of each way to store a value; and the definitions. */
    static JsonNode answers(Backend backend) {
        ObjectNode answers = Json.MAPPER.createObjectNode();
        var logs = new TreeSet<String>();
        for (JsonNode hit : send(backend, "POST", "/all,events/_search?size=10000&version", "")
                .at("/hits/hits")) {
            logs.add("" + hit.get("_index") + hit.get("_id") + hit.get("_version") + hit.get("_source"));
        }
        answers.put("logs", logs.size());
        answers.put(
                "digest",
                UUID.nameUUIDFromBytes(logs.toString().getBytes(StandardCharsets.UTF_8))
                        .toString());
        SEARCHES.forEach((name, query) -> {
            JsonNode found = send(
                    backend,
                    "POST",
                    "/all/_search?size=0",
                    "{'query':" + query + ",'aggs':{'sum':{'sum':{'field':'n'}}}}");
            answers.put(
                    name,
                    found.at("/hits/total/value") + " logs, whose numbers add up to "
                            + found.at("/aggregations/sum/value").asLong());
        });
        for (String path : List.of(
                "/logs-2026.05.01/_doc/id200",
                "/logs-2026.05.01/_mapping",
                "/logs-*/_alias",
                "/_template/logs",
                "/_ingest/pipeline/tag")) {
            answers.set(path, send(backend, "GET", path, ""));
        }
        return answers;
    }

    static JsonNode send(Backend backend, String method, String target, String singleQuoted) {
        return backend.require(method, target, singleQuoted.replace('\'', '"')).body();
    }
}
