package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Servers;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every kind of change reaches ClickHouse as Elasticsearch made it. */
class DualWriteTest {
    private final Stand stand = Stand.shared();

    @Test
    void singleWritesKeepTheirIdsAndVersions() {
        String index = stand.index(3);
        stand.move(index, "both", "clickhouse");
        String at = "/" + index;
        stand.ok("POST", at + "/_doc", "{\n  'level': 'new'\n}\n");
        stand.ok("PUT", at + "/_doc/a%2Fb?routing=r", "{'level':'routed'}");
        stand.ok("PUT", at + "/_doc/external?version=77&version_type=external", "{}");
        stand.ok("POST", at + "/_update/1", "{'script':'ctx._source.n = Math.abs(-40) + ctx._source.n'}");
        stand.ok("DELETE", at + "/_doc/2", "");
        assertThat(stand.send("PUT", at + "/_create/0", "{'level':'conflict'}").status())
                .isEqualTo(409);
        assertThat(stand.send("PUT", at + "/_doc/bad", "{'n':'not a number'}").status())
                .isEqualTo(400);
        assertThat(stand.ok("POST", at + "/_bulk?filter_path=errors&refresh", "{'index':{}}\r\n{'n':9}\r\n")
                        .text())
                .isEqualTo("{\"errors\":false}");
        Stand.Reply count = stand.get(at + "/_count");
        assertThat(List.of(count.backend(), count.body().path("count").asInt())).isEqualTo(List.of("clickhouse", 6));
        stand.assertSameLogs(index);
    }

    @Test
    void anIdWhoseVersionsStartAgainIsFollowed() {
        String index = stand.index(1);
        stand.direct("PUT", "/" + index + "/_settings", "{'gc_deletes':0}");
        stand.move(index, "both", "elasticsearch");
        Await.until("Elasticsearch forgets a deletion", () -> {
            stand.ok("DELETE", "/" + index + "/_doc/0?refresh", "");
            Await.pause(Duration.ofMillis(250));
            return stand.ok("PUT", "/" + index + "/_doc/0", "{'again':true}")
                            .body()
                            .path("_version")
                            .asInt()
                    == 1;
        });
        stand.assertSameLogs(index);
    }

    @Test
    void pipelinesRunOnceInElasticsearch() {
        String index = stand.index(1);
        stand.direct(
                "PUT",
                "/_ingest/pipeline/" + index,
                "{'processors':[{'append':{'field':'at','value':'{{_ingest.timestamp}}'}}]}");
        stand.direct(
                "PUT",
                "/_ingest/pipeline/" + index + "r",
                "{'processors':[{'set':{'field':'_index','value':'%s'}}]}".formatted(index));
        stand.move(index, "both", "elasticsearch");
        stand.ok("POST", "/" + index + "/_bulk?pipeline=" + index, "{'index':{}}\n{'n':1}\n");
        stand.ok("POST", "/" + index + "elsewhere/_doc?pipeline=" + index + "r", "{'n':2}");
        stand.ok("PUT", "/" + index + "/_settings", "{'final_pipeline':'" + index + "'}");
        stand.ok("POST", "/" + index + "/_doc", "{'n':3}");
        stand.assertSameLogs(index);
    }

    @Test
    void mappingsAliasesAndDeletionsAreFollowed() {
        String name = Servers.uniqueName();
        String index = stand.index(name + "-1", 2);
        stand.index(name + "-2", 2);
        stand.move(name + "-*", "both", "clickhouse");
        stand.ok("PUT", "/" + index + "/_mapping", "{'properties':{'client':{'type':'ip'}}}");
        stand.ok("PUT", "/" + index + "/_doc/a?refresh", "{'client':'10.1.2.3','first':7}");
        stand.ok("PUT", "/" + index + "/_alias/" + name, "{'filter':{'term':{'client':'10.0.0.0/8'}}}");
        assertThat(stand.inClickHouse("GET", "/" + index + "/_mapping", "").body())
                .isEqualTo(stand.direct("GET", "/" + index + "/_mapping", "").body());
        Stand.Reply count = stand.get("/" + name + "/_count");
        assertThat(List.of(count.backend(), count.body().path("count").asInt())).isEqualTo(List.of("clickhouse", 1));

        stand.direct("DELETE", "/" + name + "-2", "");
        Await.until(
                "the copy is deleted too",
                () -> stand.inClickHouse("GET", "/" + name + "-2", "").status() == 404);
        stand.ok("DELETE", "/" + index, "");
        stand.ok("PUT", "/" + index + "/_doc/1", "{'level':5}");
        stand.awaitReady(name + "-*");
        stand.assertSameLogs(name + "-*");
    }

    @Test
    void changesByQueryAreRepairedAndReadFromElasticsearchUntilThen() {
        String index = stand.index(9);
        stand.move(index, "both", "clickhouse");
        stand.ok("POST", "/" + index + "/_delete_by_query?refresh", "{'query':{'term':{'level':'error'}}}");
        assertThat(stand.get("/" + index + "/_count").body().path("count").asInt())
                .isEqualTo(6);
        stand.ok(
                "POST",
                "/" + index + "/_update_by_query?wait_for_completion=false&scroll_size=3&requests_per_second=6",
                "{'script':'ctx._source.n++'}");
        stand.awaitReady(index);
        assertThat(stand.inClickHouse("GET", "/" + index + "/_doc/8", "")
                        .body()
                        .at("/_source/n")
                        .asInt())
                .isEqualTo(9);
        stand.assertSameLogs(index);
    }

    @Test
    void aMappingThatCannotBeCopiedKeepsReadsOnElasticsearch() {
        String first = stand.index(1);
        String index = first + "*";
        stand.move(index, "both", "clickhouse");
        stand.ok("PUT", "/" + first + "-2", "{'mappings':{'_source':{'excludes':['n']}}}");
        stand.ok("PUT", "/" + first + "-2/_doc/a?refresh", "{'n':1}");
        assertThat(stand.route(index).path("missing").toString()).contains("_source.excludes");
        Stand.Reply count = stand.get("/" + index + "/_count");
        assertThat(List.of(count.backend(), count.body().path("count").asInt())).isEqualTo(List.of("elasticsearch", 2));
        stand.ok("DELETE", "/_logbridge/routes/" + index, "");
    }

    @Test
    void templatesAndWriteAliasesWorkOnceElasticsearchIsLeft() {
        String name = Servers.uniqueName();
        stand.direct(
                "PUT",
                "/_component_template/" + name,
                "{'template':{'mappings':{'properties':{'client':{'type':'ip'}}}}}");
        stand.direct(
                "PUT",
                "/_index_template/" + name,
                "{'index_patterns':['%s-*'],'composed_of':['%1$s']}".formatted(name));
        stand.direct("PUT", "/" + name + "-000001", "{'aliases':{'%s':{'is_write_index':true}}}".formatted(name));
        stand.move(name + "-*", "clickhouse", "clickhouse");
        stand.ok("PUT", "/_ingest/pipeline/" + name, "{'processors':[{'set':{'field':'client','value':'10.0.0.1'}}]}");
        stand.ok("POST", "/" + name + "/_rollover", "");
        Stand.Reply written = stand.ok("POST", "/" + name + "/_doc?refresh&pipeline=" + name, "{}");
        assertThat(List.of(written.backend(), written.body().path("_index").asText()))
                .containsExactly("clickhouse", name + "-000002");
        assertThat(stand.ok("POST", "/" + name + "/_count", "{'query':{'term':{'client':'10.0.0.0/8'}}}")
                        .body()
                        .path("count")
                        .asInt())
                .isEqualTo(1);
        stand.ok("DELETE", "/_logbridge/routes/" + name + "-*?force", "");
        stand.direct("DELETE", "/_index_template/" + name, "");
        stand.direct("DELETE", "/_component_template/" + name, "");
    }

    @Test
    void verificationFindsAndCorrectsWhatWasTamperedWith() {
        String index = stand.index(30);
        stand.direct(
                "POST",
                "/" + index + "/_bulk",
                "{'index':{}}\n{'no':'time'}\n{'index':{}}\n{'@timestamp':['1960-01-01','2024-01-01T00:20:00Z']}\n");
        stand.move(index, "both", "elasticsearch");
        stand.inClickHouse(
                "PUT",
                "/" + index + "/_doc/1?version=1&version_type=external_gte",
                "{'@timestamp':'2024-01-01T00:01:00Z'}");
        stand.inClickHouse("PUT", "/" + index + "/_doc/extra", "{'@timestamp':'2031-01-01'}");
        stand.inClickHouse("DELETE", "/" + index + "/_doc/2", "");
        assertThat(stand.command("migrate", index, "--batch", "1").output()).contains("corrected 3");
        stand.assertSameLogs(index);
    }

    @Test
    void aGatewayWithoutAnUpstreamTakesACopyAndKeepsItsOwnWrites() {
        String index = stand.index(5);
        var alone = new Stand(stand.elasticsearch(), Servers.logbridge());
        assertThat(alone.migrate(index)).contains("verified 5 logs");
        stand.direct("PUT", "/" + index + "/_doc/later", "{}");
        alone.migrate(index);
        alone.assertSameLogs(index);
        alone.ok("DELETE", "/" + index + "/_doc/1", "");
        assertThat(alone.command("migrate", index).output()).contains("[1] was changed or deleted in Logbridge");
        assertThat(alone.get("/" + index + "/_doc/1").status()).isEqualTo(404);
        assertThat(alone.command("migrate", index + "-none").output()).contains("No index or data stream");
        alone.ok("DELETE", "/" + index, "");
    }
}
