package dev.logbridge.compat.benchmark;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * A firewall's records of connections. Keys are dotted, most values are numbers and addresses with declared types, and
 * only a denied connection has a message.
 */
final class FlowLogs extends Corpus {
    private static final int MACHINES = 40_000;
    private static final int PEERS = 400_000;
    private static final int FIREWALLS = 120;
    private static final int RULES = 900;
    private static final List<Integer> PORTS = List.of(443, 53, 80, 22, 5432, 123, 8080, 25, 3389, 6379);
    private static final List<String> ZONES = List.of("office", "datacentre", "guest", "lab", "warehouse", "vpn");
    private static final List<String> FLAGS = List.of("syn", "ack", "psh", "fin", "rst");
    private static final List<String> REASONS = List.of(
            "no matching rule",
            "port scan suspected",
            "blocked by reputation list",
            "invalid handshake state",
            "rate limit exceeded",
            "expired session token");

    FlowLogs(int size, long seed) {
        super(size, seed);
    }

    @Override
    Map<String, String> filterValues(SplittableRandom random) {
        return Map.of(
                "id", chosenId(random),
                "machine", machine(random.nextInt(MACHINES / 2, MACHINES)),
                "peer", peer(random.nextInt(2000, 20_000)),
                "network", "10." + random.nextInt(MACHINES >> 8) + ".0.0/16",
                "firewall", "fw-" + random.nextInt(FIREWALLS),
                "reason", REASONS.get(random.nextInt(REASONS.size())),
                "zone", ZONES.get(random.nextInt(ZONES.size())),
                "port", String.valueOf(PORTS.get(random.nextInt(PORTS.size()))),
                "bytes", String.valueOf(random.nextInt(200_000, 900_000)));
    }

    @Override
    void write(StringBuilder json, int number, SplittableRandom random) {
        int machine = skewed(random, MACHINES);
        int port = random.nextInt(25) == 0 ? random.nextInt(1024, 65_536) : PORTS.get(skewed(random, PORTS.size()));
        boolean udp = port == 53 || port == 123;
        boolean denied = random.nextInt(14) == 0;
        long bytes = denied ? 60 : logNormal(random, udp ? 180 : 9000, 1.9);
        text(json, "observer.name", "fw-" + random.nextInt(FIREWALLS));
        text(json, "event.action", denied ? "deny" : "allow");
        key(json, "event.duration").append(denied ? 0 : logNormal(random, 40_000_000, 2));
        text(json, "source.ip", machine(machine));
        key(json, "source.port").append(random.nextInt(32_768, 61_000));
        text(json, "source.zone", skewed(randomFor("zone", machine), ZONES));
        text(json, "destination.ip", peer(skewed(random, PEERS)));
        key(json, "destination.port").append(port);
        text(json, "network.transport", udp ? "udp" : "tcp");
        key(json, "network.bytes").append(bytes);
        key(json, "network.packets").append(1 + bytes / random.nextInt(400, 1400));
        text(json, "rule.id", "rule-" + skewed(random, RULES));
        if (!udp) {
            key(json, "tcp.flags")
                    .append(FLAGS.stream()
                            .filter(_ -> random.nextBoolean())
                            .map(flag -> '"' + flag + '"')
                            .collect(Collectors.joining(",", "[", "]")));
        }
        if (denied) {
            text(
                    json,
                    "message",
                    "Denied %s to port %d: %s".formatted(machine(machine), port, skewed(random, REASONS)));
        }
    }

    private static String machine(int number) {
        return "10." + (number >> 8) + "." + (number & 255) + ".7";
    }

    private String peer(int number) {
        SplittableRandom random = randomFor("peer", number);
        return number % 9 == 0
                ? "2001:db8::" + Integer.toHexString(random.nextInt(1, 65_536)) + ":"
                        + Integer.toHexString(number % 65_536)
                : random.nextInt(11, 224) + "." + random.nextInt(256) + "." + random.nextInt(256) + "." + number % 256;
    }
}
