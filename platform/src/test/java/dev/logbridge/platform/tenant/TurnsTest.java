package dev.logbridge.platform.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TurnsTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    private final List<String> served = new CopyOnWriteArrayList<>();

    @Test
    void aLongLineDoesNotDelayAShortOne() throws InterruptedException {
        var turns = new Turns(1, 0, new Bystanders(System::nanoTime), System::nanoTime);
        Turns.Line noisy = turns.new Line("noisy", 1, 10, true);
        Turns.Line quiet = turns.new Line("quiet", 1, 10, true);
        assertThat(noisy.enter(LONG)).isTrue();
        var waiters = new ArrayList<Thread>();
        for (String name : List.of("n1", "n2", "n3", "q1", "q2")) {
            waiters.add(join(turns, name.startsWith("n") ? noisy : quiet, name));
        }
        noisy.leave();
        for (Thread waiter : waiters) {
            waiter.join();
        }
        assertThat(served).containsExactly("n1", "q1", "n2", "q2", "n3");
        assertThat(turns.running()).isZero();
    }

    @Test
    void aFullLineRefusesAndOneWhoLeavesItMakesRoom() throws InterruptedException {
        var turns = new Turns(4, 0, new Bystanders(System::nanoTime), System::nanoTime);
        Turns.Line line = turns.new Line("line", 1, 1, true);
        assertThat(line.enter(LONG)).isTrue();
        Thread waiter = join(turns, line, "never");
        assertThat(line.enter(LONG)).isFalse();
        assertThat(turns.new Line("other", 1, 0, true).enter(LONG)).isTrue();
        waiter.interrupt();
        waiter.join();
        assertThat(line.enter(Duration.ofMillis(1))).isFalse();
        assertThat(turns.waiting()).isZero();
        assertThat(served).isEmpty();
    }

    @Test
    void aFloodIsHeldBackOnlyWhileAnotherTenantQueries() throws InterruptedException {
        var nanos = new AtomicLong();
        var turns = new Turns(48, 2, new Bystanders(nanos::get), nanos::get);
        Turns.Line noisy = turns.new Line("noisy", 16, 10, true);
        Turns.Line quiet = turns.new Line("quiet", 16, 10, true);
        for (int i = 0; i < 3; i++) {
            assertThat(noisy.enter(Duration.ZERO)).isTrue();
        }
        assertThat(quiet.enter(Duration.ZERO)).isTrue();
        assertThat(noisy.enter(Duration.ZERO)).as("a burst beside another").isFalse();
        noisy.leave();
        noisy.leave();
        assertThat(noisy.enter(Duration.ZERO)).as("a turn for each core").isTrue();

        nanos.addAndGet(Duration.ofSeconds(10).toNanos());
        assertThat(noisy.enter(Duration.ZERO)).as("a flood alone").isTrue();
        assertThat(noisy.threads()).isZero();

        assertThat(quiet.enter(Duration.ZERO)).isTrue();
        noisy.leave();
        noisy.leave();
        assertThat(noisy.enter(Duration.ZERO)).as("a flood beside another").isFalse();
        assertThat(noisy.threads()).isEqualTo(1);
        assertThat(quiet.threads()).isZero();

        noisy.leave();
        assertThat(noisy.enter(Duration.ZERO)).isTrue();
        assertThat(noisy.enter(Duration.ZERO)).isTrue();
        assertThat(noisy.enter(Duration.ZERO)).isFalse();
        noisy.leave();
        assertThat(noisy.enter(Duration.ZERO)).as("the next wave").isFalse();
    }

    @Test
    void writesAreHeldBackByTheQueriesOfOthersOnly() throws InterruptedException {
        var bystanders = new Bystanders(() -> 0);
        Turns.Line writes = new Turns(48, 1, bystanders, () -> 0).new Line("noisy", 16, 10, false);
        bystanders.note("noisy");
        bystanders.note(".kibana");
        assertThat(writes.enter(Duration.ZERO)).isTrue();
        assertThat(writes.enter(Duration.ZERO)).isTrue();

        bystanders.note("quiet");
        bystanders.note("noisy");
        assertThat(writes.enter(Duration.ZERO)).isFalse();
    }

    @Test
    void aRateLetsALargeBatchThroughAndHoldsBackTheNext() {
        var nanos = new AtomicLong();
        var rate = new IngestRate("a", 100, nanos::get, _ -> {});
        nanos.addAndGet(Duration.ofHours(1).toNanos());
        assertThat(rate.tryCharge(500)).isZero();
        assertThat(rate.tryCharge(1)).isEqualTo(Duration.ofSeconds(4));
        nanos.addAndGet(Duration.ofSeconds(4).toNanos());
        assertThat(rate.tryCharge(1)).isZero();
    }

    private Thread join(Turns turns, Turns.Line line, String name) throws InterruptedException {
        int before = turns.waiting();
        Thread waiter = Thread.startVirtualThread(() -> {
            try {
                if (line.enter(LONG)) {
                    served.add(name);
                    line.leave();
                }
            } catch (InterruptedException _) {
                // It leaves the line.
            }
        });
        while (turns.waiting() == before) {
            Thread.sleep(1);
        }
        return waiter;
    }
}
