package dev.logbridge.compat.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.generator.Dice;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.gateway.compare.Answer;
import java.util.ArrayList;
import java.util.List;

final class SqlClient {
    private SqlClient() {}

    /** Follows the cursor to its end. */
    static List<JsonNode> allRows(Backend server, ObjectNode request) {
        var rows = new ArrayList<JsonNode>();
        for (ObjectNode next = request; next != null; ) {
            Answer page = server.send("POST", "/_sql", next.toString());
            assertThat(page.status()).as("%s gave %s", request, page.body()).isEqualTo(200);
            page.body().path("rows").forEach(rows::add);
            next = page.body().has("cursor")
                    ? Dice.object().set("cursor", page.body().get("cursor"))
                    : null;
        }
        return rows;
    }

    static List<JsonNode> allRows(Backend server, String sql) {
        return allRows(server, Dice.object().put("query", sql));
    }
}
