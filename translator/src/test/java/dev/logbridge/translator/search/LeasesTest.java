package dev.logbridge.translator.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeasesTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private Instant now = Instant.EPOCH;
    private final InstantSource time = () -> now;
    private final Leases<String> leases = new Leases<>("scrolls", 2, time.withZone(ZoneOffset.UTC));
    private final List<String> disposed = new ArrayList<>();

    @Test
    void useRenewsTheKeepAlive() {
        String id = add("a");
        now = now.plusSeconds(50);
        leases.acquire(id, MINUTE).orElseThrow().close();
        now = now.plusSeconds(50);
        leases.sweep();
        assertThat(disposed).isEmpty();
        now = now.plusSeconds(11);
        assertThat(leases.acquire(id, MINUTE)).isEmpty();
        leases.sweep();
        assertThat(disposed).containsExactly("a");
    }

    @Test
    void nothingIsDisposedOfWhileInUse() {
        String id = add("a");
        try (var _ = leases.acquire(id, null).orElseThrow()) {
            now = now.plusSeconds(600);
            leases.sweep();
            assertThat(leases.release(id)).isTrue();
            assertThat(disposed).isEmpty();
        }
        assertThat(disposed).containsExactly("a");
    }

    @Test
    void theLimitCountsOnlyWhatIsAlive() {
        add("a");
        add("b");
        assertThatThrownBy(() -> add("c")).hasMessageContaining("too many scrolls");
        now = now.plusSeconds(61);
        add("c");
        assertThat(disposed).containsExactlyInAnyOrder("a", "b");
    }

    private String add(String value) {
        return leases.add(value, MINUTE, () -> disposed.add(value));
    }
}
