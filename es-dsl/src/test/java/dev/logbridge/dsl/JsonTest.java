package dev.logbridge.dsl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class JsonTest {
    /** A stored mapping can be larger than any one request that built it, and must still open. */
    @Test
    void onlyRequestsAreHeldToTheLimitOnTokens() {
        byte[] large = ("[" + "1,".repeat(Limit.JSON_TOKENS.most()) + "1]").getBytes(StandardCharsets.UTF_8);
        assertThat(Json.parse(large).node().size()).isGreaterThan(Limit.JSON_TOKENS.most());
        assertThatThrownBy(() -> Json.parseRequest(large)).hasMessageContaining("the limit is 1000000");
    }
}
