package dev.logbridge.compat.operation;

import dev.logbridge.compat.support.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Relays connections to a port on loopback. On demand it lets an insert through and cuts off the reply. */
final class LossyProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    private final int target;
    private final AtomicInteger toLose = new AtomicInteger();
    private volatile Pattern victims = Pattern.compile("");

    LossyProxy(int target) throws IOException {
        this.target = target;
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Thread.startVirtualThread(() -> relay(client));
                }
            } catch (IOException _) {
                // The proxy was closed.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Returns once so many inserts into tables whose names end like this have lost their replies. */
    void loseReplies(String tableEnding, int count) {
        victims = Pattern.compile("logbridge-insert-\\S*" + tableEnding + "-");
        toLose.set(count);
        Await.until("inserts into " + tableEnding, () -> toLose.get() == 0);
    }

    private void relay(Socket client) {
        var doomed = new AtomicBoolean();
        try (client;
                var server = new Socket(InetAddress.getLoopbackAddress(), target)) {
            Thread.startVirtualThread(() -> copy(client, server, request -> {
                if (toLose.get() > 0 && victims.matcher(request.get()).find()) {
                    doomed.set(true);
                }
                return true;
            }));
            copy(
                    server,
                    client,
                    _ -> !doomed.getAndSet(false) || toLose.getAndUpdate(left -> Math.max(0, left - 1)) == 0);
        } catch (IOException _) {
            // The server is away, which the client now learns.
        }
    }

    private static void copy(Socket from, Socket to, Predicate<Supplier<String>> passes) {
        byte[] buffer = new byte[64 << 10];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int read; (read = from.getInputStream().read(buffer)) > 0; ) {
                int length = read;
                if (!passes.test(() -> new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException _) {
            // One side has gone, and the other is closed with it.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
