package dev.logbridge.compat.benchmark;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Logs of 40 services on 500 hosts: about 40 fields each, and a tail of 600 rare ones. Three logs share a trace, so
 * three million logs have a million trace ids, and a user has about 40 logs.
 */
final class ServiceLogs extends Corpus {
    private static final int HOSTS = 500;
    private static final int RARE_FIELDS = 600;
    private static final int LOGS_PER_TRACE = 3;
    private static final int LOGS_PER_USER = 40;

    private static final List<String> DOMAINS = List.of(
            "checkout",
            "search",
            "cart",
            "payment",
            "catalog",
            "account",
            "shipping",
            "pricing",
            "review",
            "inventory");
    private static final List<String> ROLES = List.of("api", "worker", "gateway", "store");
    private static final List<String> REGIONS =
            List.of("us-east-1", "eu-west-1", "us-west-2", "ap-south-1", "eu-central-1", "sa-east-1");
    private static final List<String> METHODS = List.of("GET", "GET", "POST", "GET", "PUT", "POST", "DELETE", "PATCH");
    private static final List<String> RESOURCES = List.of(
            "orders", "items", "users", "sessions", "quotes", "invoices", "addresses", "coupons", "returns", "ratings");
    private static final List<String> COUNTRIES = List.of(
            "US", "IN", "DE", "BR", "GB", "FR", "JP", "CA", "MX", "ES", "IT", "AU", "NL", "PL", "SE", "KR", "ZA", "NG");
    private static final List<String> AGENTS =
            List.of("Chrome", "Mobile Safari", "okhttp", "Safari", "Firefox", "Edge", "python-requests", "curl");
    private static final List<String> TAGS =
            List.of("http", "internal", "mobile", "retry", "canary", "batch", "beta", "audit");
    private static final List<String> FAILURES = List.of(
            "connection reset by peer",
            "upstream request timed out",
            "deadlock detected while updating",
            "certificate has expired",
            "no space left on device",
            "circuit breaker is open");
    private static final List<String> EXCEPTIONS = List.of(
            "SocketException",
            "TimeoutException",
            "SQLException",
            "SSLHandshakeException",
            "IOException",
            "RejectedException");
    private static final List<String> WARNINGS = List.of(
            "slow query detected",
            "retrying after backoff",
            "rate limit nearly reached",
            "connection pool exhausted",
            "stale cache entry served");

    ServiceLogs(int size, long seed) {
        super(size, seed);
    }

    @Override
    Map<String, String> filterValues(SplittableRandom random) {
        // The middle three days lie inside every request's window.
        int trace = (size() * 2 / 7 + random.nextInt(size() * 3 / 7 + 1)) / LOGS_PER_TRACE;
        return Map.of(
                "id", chosenId(random),
                "trace", traceId(trace),
                "user", userId(randomFor("user", trace)),
                "host", hostName(random.nextInt(HOSTS)),
                "service", serviceName(random.nextInt(20)),
                "phrase", WARNINGS.get(random.nextInt(WARNINGS.size())),
                "resource", RESOURCES.get(random.nextInt(RESOURCES.size())),
                "millis", String.valueOf(random.nextInt(300, 900)));
    }

    @Override
    void write(StringBuilder json, int number, SplittableRandom random) {
        int trace = number / LOGS_PER_TRACE;
        int service = skewed(random, DOMAINS.size() * ROLES.size());
        int host = random.nextInt(HOSTS);
        int severity = random.nextInt(1000);
        String level = severity < 25 ? "error" : severity < 100 ? "warn" : severity < 250 ? "debug" : "info";
        int failure = skewed(random, FAILURES.size());
        String resource = skewed(random, RESOURCES);
        String method = METHODS.get(random.nextInt(METHODS.size()));
        String path = "/api/v" + (1 + service % 2) + "/" + resource + "/" + skewed(random, 20_000);
        int status = status(level, random);
        long duration = logNormal(random, level.equals("info") ? 35 : 110, 1.0);
        text(json, "level", level);
        text(
                json,
                "message",
                switch (level) {
                    case "error" ->
                        "Failed to process " + resource + " request " + random.nextInt(1_000_000) + ": "
                                + FAILURES.get(failure);
                    case "warn" ->
                        "Degraded: " + WARNINGS.get(random.nextInt(WARNINGS.size())) + " for " + resource + " after "
                                + duration + " ms";
                    case "debug" ->
                        "Cache " + (random.nextInt(5) == 0 ? "miss" : "hit") + " for key " + resource + ":"
                                + skewed(random, 50_000);
                    default -> info(random, method + " " + path, resource, status, duration);
                });
        text(json, "logger", "com.shop." + DOMAINS.get(service % DOMAINS.size()) + "." + resource + ".Handler");
        text(json, "thread", "worker-" + random.nextInt(32));
        origin(json, service, host, number);
        text(json, "trace_id", traceId(trace));
        text(json, "span_id", hex(random.nextLong()));
        caller(json, randomFor("user", trace));
        object(json, "http", () -> {
            text(json, "method", method);
            text(json, "route", "/" + resource + "/{id}");
            text(json, "path", path);
            key(json, "status").append(status);
            key(json, "request_bytes").append(logNormal(random, 400, 0.8));
            key(json, "response_bytes").append(logNormal(random, 3000, 1.3));
        });
        key(json, "duration_ms").append(duration);
        key(json, "cpu_load").append(random.nextInt(1, 400) / 100.0);
        key(json, "retries").append(severity < 100 ? random.nextInt(4) : 0);
        key(json, "cached").append(random.nextInt(3) == 0);
        key(json, "tags").append("[\"").append(skewed(random, TAGS.subList(0, 3)));
        json.append(random.nextInt(3) == 0 ? "\",\"" + skewed(random, TAGS.subList(3, 8)) : "")
                .append("\"]");
        if (level.equals("error")) {
            object(json, "error", () -> {
                text(json, "type", EXCEPTIONS.get(failure));
                text(json, "code", "E" + (1000 + skewed(random, 200)));
            });
        }
        if (random.nextInt(5) == 0) {
            object(json, "extra", () -> rareField(json, random));
        }
    }

    private static int status(String level, SplittableRandom random) {
        int roll = random.nextInt(100);
        return switch (level) {
            case "error" -> roll < 50 ? 500 : roll < 80 ? 503 : 504;
            case "warn" -> roll < 40 ? 200 : roll < 70 ? 404 : roll < 90 ? 429 : 401;
            default -> roll < 85 ? 200 : roll < 92 ? 201 : roll < 96 ? 204 : 304;
        };
    }

    private static String info(SplittableRandom random, String request, String resource, int status, long duration) {
        return switch (random.nextInt(6)) {
            case 0 ->
                "Published " + random.nextInt(1, 200) + " events to topic " + resource + "-changes at offset "
                        + random.nextInt(10_000_000);
            case 1 ->
                "Loaded " + random.nextInt(1, 500) + " " + resource + " from replica " + random.nextInt(4) + " in "
                        + duration + " ms";
            case 2 -> "Session refreshed, token valid for " + 60 * random.nextInt(5, 60) + " seconds";
            default -> "Completed " + request + " with status " + status + " in " + duration + " ms";
        };
    }

    private void origin(StringBuilder json, int service, int host, int number) {
        int release = (int) ((3L + service % 4) * number / size());
        String region = REGIONS.get(host % REGIONS.size());
        object(json, "service", () -> {
            text(json, "name", serviceName(service));
            text(json, "version", (1 + service % 3) + "." + (service + release) + ".0");
            text(json, "environment", host % 10 == 0 ? "staging" : "production");
            text(json, "team", DOMAINS.get(service % DOMAINS.size()));
        });
        object(json, "host", () -> {
            text(json, "name", hostName(host));
            text(json, "ip", "10." + host % REGIONS.size() + "." + host / 50 + "." + (10 + host % 50));
        });
        object(json, "cloud", () -> {
            text(json, "region", region);
            text(json, "zone", region + (char) ('a' + host / REGIONS.size() % 3));
        });
        object(json, "kubernetes", () -> {
            text(json, "namespace", DOMAINS.get(service % DOMAINS.size()));
            text(
                    json,
                    "pod",
                    serviceName(service) + "-"
                            + hex(randomFor("pod", service * 1000L + release * 20 + host % 20)
                                            .nextLong())
                                    .substring(0, 10));
            text(json, "container", ROLES.get(service / DOMAINS.size()));
        });
        key(json, "pid").append(1000 + (host * 37 + service) % 3000);
    }

    private void caller(StringBuilder json, SplittableRandom trace) {
        String id = userId(trace);
        SplittableRandom user = randomFor("profile", id.hashCode());
        text(json, "user_id", id);
        text(json, "tenant", "tenant-" + skewed(user, 200));
        object(json, "client", () -> {
            int country = skewed(user, COUNTRIES.size());
            text(
                    json,
                    "ip",
                    (20 + 9 * country) + "." + user.nextInt(256) + "." + user.nextInt(256) + "."
                            + user.nextInt(1, 255));
            text(json, "country", COUNTRIES.get(country));
            text(
                    json,
                    "location",
                    (country * 613 % 9000 - 3500 + user.nextInt(800)) / 100.0 + ","
                            + (country * 1700 - 15_000 + user.nextInt(1500)) / 100.0);
            text(json, "agent", skewed(user, AGENTS));
        });
    }

    private static void rareField(StringBuilder json, SplittableRandom random) {
        int field = skewed(random, RARE_FIELDS);
        if (field % 2 == 0) {
            key(json, "metric_" + field).append(logNormal(random, 50, 1.0));
        } else {
            text(json, "label_" + field, "value-" + skewed(random, 100));
        }
    }

    private String traceId(int trace) {
        SplittableRandom random = randomFor("trace", trace);
        return hex(random.nextLong()) + hex(random.nextLong());
    }

    private String userId(SplittableRandom trace) {
        return "user-" + trace.nextInt(size() / LOGS_PER_USER + 1);
    }

    private static String serviceName(int service) {
        return DOMAINS.get(service % DOMAINS.size()) + "-" + ROLES.get(service / DOMAINS.size());
    }

    private static String hostName(int host) {
        return "node-" + (1000 + host);
    }
}
