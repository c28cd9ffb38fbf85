package dev.logbridge.compat.fuzz;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.gateway.Gateway;
import dev.logbridge.gateway.config.ConfigFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** What Jazzer calls, in a folder of its own. The gateway runs in Jazzer's JVM, so that its coverage guides the search. */
public final class JazzerTarget {
    static final String FINDINGS = "findings.txt";

    private static final Set<String> SEEN = new HashSet<>();
    private static FuzzedRequests requests;

    private JazzerTarget() {}

    public static void fuzzerInitialize() throws IOException {
        Gateway gateway = Gateway.start(
                ConfigFile.parse("port: 0\ndata: " + Path.of("data").toAbsolutePath()));
        requests = new FuzzedRequests(new Backend(gateway.url()), "fuzz", 1);
    }

    /** Notes a fault and goes on, so that one run finds many. */
    public static void fuzzerTestOneInput(byte[] input) {
        requests.attempt(input).ifPresent(fault -> {
            String cause = fault.reason().replaceAll("\\d+", "");
            if (SEEN.add(cause.substring(0, Math.min(cause.length(), 150)))) {
                note(fault);
            }
        });
    }

    private static void note(FuzzedRequests.Fault fault) {
        try {
            Files.write(
                    Path.of(FINDINGS),
                    (fault.reason() + "\n  " + fault.request() + "\n").getBytes(StandardCharsets.UTF_8),
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
