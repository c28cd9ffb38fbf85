package dev.logbridge.compat.documents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.compare.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;

class RacingWritesTest {
    private final Backend server = Servers.logbridge();
    private final String index = "/" + Servers.uniqueName();

    @Test
    void oneCreatorOfAnIndexWins() {
        assertThat(Race.of(_ -> server.send("PUT", index)).stream().filter(Answer::succeeded))
                .hasSize(1);
    }

    @Test
    void oneCreatorOfAnIdWins() {
        assertOneWins(201, Race.of(writer -> server.send("PUT", index + "/_create/1", "{\"writer\":" + writer + "}")));
    }

    @Test
    void oneConditionalWriteWins() {
        server.require("PUT", index + "/_doc/1", "{}");
        for (int round = 0; round < 5; round++) {
            String condition = "?if_primary_term=1&if_seq_no="
                    + server.send("GET", index + "/_doc/1").body().path("_seq_no");
            assertOneWins(
                    200,
                    Race.of(writer -> writer % 2 == 0
                            ? server.send("PUT", index + "/_doc/1" + condition, "{\"writer\":" + writer + "}")
                            : server.send(
                                    "POST",
                                    index + "/_update/1" + condition,
                                    "{\"doc\":{\"writer\":" + writer + "},\"detect_noop\":false}")));
        }
        server.require("POST", index + "/_refresh", "");
        assertThat(server.send("GET", index + "/_count").body().path("count").asInt())
                .isOne();
    }

    @Test
    void noIncrementIsLost() {
        String increment = "{\"script\":\"ctx._source.n += 1\",\"upsert\":{\"n\":1}}";
        assertThat(Race.of(_ -> server.send("POST", index + "/_update/1", increment)))
                .allMatch(Answer::succeeded);
        assertThat(server.send("GET", index + "/_source/1").body().path("n").asInt())
                .isEqualTo(Race.WRITERS);
    }

    private void assertOneWins(int status, List<Answer> answers) {
        List<Integer> statuses = answers.stream().map(Answer::status).toList();
        assertThat(statuses).containsOnly(status, 409).containsOnlyOnce(status);
        assertThat(server.send("GET", index + "/_source/1")
                        .body()
                        .path("writer")
                        .asInt())
                .isEqualTo(statuses.indexOf(status));
    }
}
