package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the embedded engine says it has written is whole, whatever the disk did meanwhile. */
class FailedWritesTest {
    /** A table of this kind reserves no space first, so its insert meets the fault as a merge under way would. */
    private static final String CREATE = "CREATE TABLE t (n UInt64) ENGINE = StripeLog";

    private static final String INSERT = "INSERT INTO t SELECT cityHash64(number) FROM numbers(300000)";

    @Test
    void aWriteWaitsForSpaceAndAnyOtherFaultEndsTheEngine(@TempDir Path folder) throws IOException {
        try (var host = new EngineHost(folder)) {
            Assumptions.assumeTrue(host.hasOwnDisk(), "the system allows `unshare -rm`");
            assertThat(host.sql(CREATE)).isEmpty();
            Path ballast = host.fillDisk(100_000);
            var insert = CompletableFuture.supplyAsync(() -> host.sql(INSERT), Thread::startVirtualThread);
            Await.until("the insert to fill the disk", () -> ballast.toFile().getUsableSpace() == 0);
            Await.until(
                    "the insert to wait",
                    () -> insert.isDone()
                            || host.sql(
                                            "SELECT count() FROM system.processes WHERE query LIKE 'INSERT%' AND elapsed > 0.3")
                                    .equals("1"));
            assertThat(insert).isNotDone();
            Files.delete(ballast);
            assertThat(insert.join()).isEmpty();
            assertThat(host.sql("SELECT uniqExact(n) FROM t")).isEqualTo("300000");

            ProcessHandle engine = host.engine();
            var limit = new Child(
                    List.of("prlimit", "--fsize=3000000", "--pid=" + engine.pid()), folder.resolve("limit.log"));
            assertThat(limit.awaitExit()).as(limit::output).isZero();
            Assertions.assertThatThrownBy(() -> host.sql(INSERT)).isInstanceOf(UncheckedIOException.class);
            Await.until("the engine to end", () -> !engine.isAlive());
        }
    }
}
