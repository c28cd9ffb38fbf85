package dev.logbridge.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With Logbridge's own users. */
class RouteRulesTest extends RouteRules {
    @Override
    TestGateway open(Path data) {
        return new TestGateway(data, """
                access.api_keys:
                  - {name: root, key_hash: KEY, admin: "*"}
                  - {name: owner, key_hash: KEY, admin: "blue-*"}
                  - {name: green, key_hash: KEY, admin: "green-*"}
                  - {name: none, key_hash: KEY}
                  - {name: reader, key_hash: KEY, read: "green-*"}
                  - {name: writer, key_hash: KEY, write: "green-*"}
                  - {name: watcher, key_hash: KEY, monitor: true}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            green   | 403 | GET /green-both/_search |
            green   | 403 | GET /green-logs,blue-logs/_search |
            green   | 403 | GET /blue-absent/_search |
            green   | 404 | GET /green-absent/_search |
            green   | 403 | GET /%3Cblue-%7Bnow%7B'logs'%7D%7D%3E/_search |
            green   | 403 | GET /.ds-blue-stream-000001/_search |
            green   | 403 | GET /blue-logs/doc/1 |
            green   | 200 | GET /.ds-green-stream-000001/_search |
            green   | 200 | GET /shared/_search |
            green   | 200 | GET /green-b*/_search |
            green   | 200 | GET /*/_search?expand_wildcards=all |
            green   | 200 | GET /blue-logs,green-logs/_search?ignore_unavailable=true |
            green   | 403 | POST /green-logs/_search | {'query':{'terms':{'a':{'index':'blue-logs','id':'1','path':'x'}}}}
            green   | 404 | POST /_search | {'pit':{'id':'PIT'}}
            green   | 404 | DELETE /_search/scroll/_all |
            green   | 200 | DELETE /blue-* |
            green   | 200 | DELETE /_data_stream/blue-* |
            green   | 200 | POST /blue-*/_delete_by_query | {'query':{'match_all':{}}}
            green   | 403 | POST /green-logs/_doc?pipeline=away | {}
            green   | 403 | POST /_reindex | {'source':{'index':'green-logs'},'dest':{'index':'blue-logs'}}
            green   | 403 | PUT /green-logs/_alias/blue-alias |
            green   | 403 | PUT /green-new | {'aliases':{'blue-next':{}}}
            green   | 403 | POST /_aliases | {'actions':[{'remove_index':{'index':'blue-logs'}}]}
            green   | 403 | POST /shared/_rollover/blue-next |
            green   | 200 | POST /green-stream/_rollover |
            green   | 200 | POST /_reindex | {'source':{'index':'green-logs'},'dest':{'index':'green-again'}}
            reader  | 200 | GET /green-logs/_doc/1 |
            reader  | 200 | GET /green-logs/_mapping |
            reader  | 403 | POST /green-logs/_doc | {}
            reader  | 403 | POST /green-logs/_delete_by_query | {'query':{'match_all':{}}}
            reader  | 403 | DELETE /green-logs |
            reader  | 403 | DELETE /_data_stream/green-stream |
            reader  | 403 | POST /_reindex | {'source':{'index':'green-logs'},'dest':{'index':'green-third'}}
            writer  | 201 | POST /green-fresh/_doc | {}
            writer  | 201 | POST /green-other-stream/_doc | {'@timestamp':1}
            writer  | 200 | POST /green-logs/_update/1 | {'doc':{'a':1}}
            writer  | 403 | POST /green-logs/_update/1?_source=true | {'doc':{'a':2}}
            writer  | 403 | POST /green-logs/_update/1 | {'doc':{'a':2},'_source':true}
            writer  | 403 | POST /green-logs/_update/1 | {'script':'ctx._source.a = 3'}
            writer  | 403 | POST /green-logs/_update_by_query |
            writer  | 403 | GET /green-logs/_search |
            writer  | 403 | GET /green-logs/_doc/1 |
            writer  | 403 | PUT /green-logs/_mapping?write_index_only=true | {'properties':{'b':{'type':'long'}}}
            writer  | 403 | PUT /green-made |
            writer  | 403 | POST /green-stream/_rollover |
            watcher | 200 | GET /_logbridge/metrics |
            watcher | 403 | DELETE /_index_template/streams |
            """)
    void roundaboutWaysMeetTheSameCheck(String caller, int status, String line, String body) {
        Answer answer = gateway.as(caller)
                .send(line, Objects.requireNonNullElse(body, "").replace("PIT", pointInTime));
        assertThat(answer.status()).as(answer.text()).isEqualTo(status);
        assertThat(answer.text()).doesNotContain("secretvalue", "secretfield");
    }

    @Test
    void aCachedResultServesOnlyThoseWhoMayReadIt() {
        String search = "{'size':0,'aggs':{'a':{'terms':{'field':'secretfield.keyword'}}}}";
        for (int i = 0; i < 5; i++) {
            assertThat(root.send("POST /*-logs/_search", search).text()).contains("secretvalue");
        }
        assertThat(green.require("POST /*-logs/_search", search).text()).doesNotContain("secretvalue");
    }
}
