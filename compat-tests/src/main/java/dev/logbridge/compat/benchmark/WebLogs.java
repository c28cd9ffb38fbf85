package dev.logbridge.compat.benchmark;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A shop's access logs, as a proxy writes them. Mappings are dynamic, so every string is both text and keyword. The raw
 * line is kept, paths are made of words, and each attempt to reach an upstream is a nested object.
 */
final class WebLogs extends Corpus {
    private static final int LOGS_PER_VISIT = 6;
    private static final int PROXIES = 300;
    private static final List<String> DOMAINS = List.of("shop", "cdn", "checkout", "m", "search", "partners");
    private static final List<String> DEPARTMENTS =
            List.of("garden", "kitchen", "toys", "books", "tools", "sports", "music", "office", "pets", "travel");
    private static final List<String> SYLLABLES = List.of(
            "ba", "co", "del", "fi", "gra", "hol", "ka", "lu", "mon", "ne", "or", "pla", "qui", "ro", "sen", "tu", "va",
            "wex");
    private static final List<String> TYPES =
            List.of("text/html", "image/webp", "application/json", "text/css", "application/javascript", "video/mp4");
    private static final List<String> COUNTRIES =
            List.of("DE", "FR", "GB", "NL", "PL", "ES", "IT", "SE", "US", "AT", "CZ", "DK", "PT", "IE", "NO");
    private static final List<String> BROWSERS =
            List.of("Chrome", "Mobile Safari", "Firefox", "Edge", "Samsung Internet", "Crawler");
    private static final List<String> CACHE_STATES = List.of("HIT", "MISS", "BYPASS", "EXPIRED", "STALE");

    WebLogs(int size, long seed) {
        super(size, seed);
    }

    @Override
    Map<String, String> filterValues(SplittableRandom random) {
        int visit = (size() * 2 / 7 + random.nextInt(size() * 3 / 7 + 1)) / LOGS_PER_VISIT;
        return Map.of(
                "id", chosenId(random),
                "address", address(randomFor("address", visit)),
                "session", hex(randomFor("session", visit).nextLong()),
                "proxy", "proxy-" + random.nextInt(PROXIES),
                "department", DEPARTMENTS.get(random.nextInt(DEPARTMENTS.size())),
                "product", product(random.nextInt(1, 40)),
                "country", COUNTRIES.get(random.nextInt(COUNTRIES.size())),
                "bytes", String.valueOf(random.nextInt(100_000, 400_000)));
    }

    @Override
    void write(StringBuilder json, int number, SplittableRandom random) {
        int visit = number / LOGS_PER_VISIT;
        SplittableRandom visitor = randomFor("visitor", visit);
        String address = address(randomFor("address", visit));
        String browser = skewed(visitor, BROWSERS);
        String agent = "Mozilla/5.0 (compatible) " + browser + "/" + (140 - skewed(visitor, 25)) + ".0";
        String method = random.nextInt(9) == 0 ? "POST" : random.nextInt(40) == 0 ? "HEAD" : "GET";
        String path = "/" + skewed(random, DEPARTMENTS) + "/" + product(skewed(random, 60_000));
        String cache = skewed(random, CACHE_STATES);
        int status = status(random);
        long bytes = status == 304 ? 0 : logNormal(random, 14_000, 1.4);

        text(
                json,
                "message",
                "%s \\\"%s %s HTTP/1.1\\\" %d %d \\\"%s\\\"".formatted(address, method, path, status, bytes, agent));
        text(json, "proxy", "proxy-" + random.nextInt(PROXIES));
        text(json, "session", hex(randomFor("session", visit).nextLong()));
        object(json, "source", () -> {
            text(json, "address", address);
            text(json, "country", skewed(visitor, COUNTRIES));
        });
        object(json, "url", () -> {
            text(json, "domain", skewed(random, DOMAINS) + ".example.com");
            text(json, "path", path);
            if (random.nextInt(30) == 0) {
                text(json, "campaign", product(skewed(random, 80)));
            }
        });
        object(json, "http", () -> {
            text(json, "method", method);
            key(json, "status").append(status);
            key(json, "bytes").append(bytes);
            text(json, "type", skewed(random, TYPES));
        });
        object(json, "agent", () -> {
            text(json, "original", agent);
            text(json, "name", browser);
        });
        text(json, "cache", cache);
        key(json, "seconds").append((1 + logNormal(random, 25, 1.2)) / 1000.0);
        if (!cache.equals("HIT")) {
            attempts(json, status, random);
        }
    }

    private static void attempts(StringBuilder json, int status, SplittableRandom random) {
        key(json, "attempts").append('[');
        for (int left = random.nextInt(12) == 0 ? 2 : 1; left > 0; left--) {
            json.append('{');
            text(json, "backend", "app-" + random.nextInt(24));
            key(json, "status").append(left == 1 ? status : 504);
            key(json, "millis").append(logNormal(random, left == 1 ? 20 : 900, 0.8));
            json.append(left == 1 ? "}]" : "},");
        }
    }

    private static int status(SplittableRandom random) {
        int roll = random.nextInt(200);
        return roll < 150
                ? 200
                : roll < 174 ? 304 : roll < 183 ? 302 : roll < 195 ? 404 : roll < 197 ? 429 : roll < 199 ? 500 : 503;
    }

    /** A made-up word for each number. */
    private static String product(int number) {
        var word = new StringBuilder();
        for (int rest = number + SYLLABLES.size(); rest > 0; rest /= SYLLABLES.size()) {
            word.append(SYLLABLES.get(rest % SYLLABLES.size()));
        }
        return word.toString();
    }

    private static String address(SplittableRandom random) {
        return random.nextInt(20, 220) + "." + random.nextInt(256) + "." + random.nextInt(256) + "."
                + random.nextInt(1, 255);
    }
}
