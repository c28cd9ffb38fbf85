package dev.logbridge.compat.benchmark;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Web access logs with no declared mapping: few fields, long strings, and every string both text and keyword. */
final class WebLogs extends Corpus {
    private static final int LOGS_PER_VISIT = 8;
    private static final int EDGES = 120;
    private static final List<String> SITES = List.of("www", "static", "api", "blog", "docs", "shop", "status");
    private static final List<String> SECTIONS =
            List.of("products", "assets", "images", "articles", "search", "account", "downloads", "help");
    private static final List<String> EXTENSIONS = List.of("html", "js", "png", "css", "json", "woff2", "pdf", "zip");
    private static final List<String> COUNTRIES = List.of(
            "United States",
            "China",
            "India",
            "Germany",
            "Brazil",
            "Japan",
            "United Kingdom",
            "France",
            "Indonesia",
            "Canada");
    private static final List<String> SYSTEMS = List.of(
            "Windows NT 10.0; Win64; x64",
            "iPhone; CPU iPhone OS 17_4 like Mac OS X",
            "Linux; Android 14",
            "Macintosh; Intel Mac OS X 10_15_7",
            "X11; Linux x86_64");
    private static final List<String> REFERRERS =
            List.of("-", "https://www.example.com/", "https://search.example.org/", "https://news.example.net/item");

    WebLogs(int size, long seed) {
        super(size, seed);
    }

    @Override
    Map<String, String> filterValues(SplittableRandom random) {
        int visit = (size() * 2 / 7 + random.nextInt(size() * 3 / 7 + 1)) / LOGS_PER_VISIT;
        return Map.of(
                "address", address(randomFor("visit", visit)),
                "edge", "edge" + random.nextInt(EDGES),
                "section", SECTIONS.get(random.nextInt(SECTIONS.size())),
                "extension", EXTENSIONS.get(random.nextInt(EXTENSIONS.size())),
                "bytes", String.valueOf(random.nextInt(50_000, 200_000)));
    }

    @Override
    void write(StringBuilder json, int number, SplittableRandom random) {
        SplittableRandom visit = randomFor("visit", number / LOGS_PER_VISIT);
        String address = address(visit);
        String agent = "Mozilla/5.0 (" + skewed(visit, SYSTEMS) + ") AppleWebKit/537.36 Chrome/"
                + (130 - skewed(visit, 30)) + ".0 Safari/537.36";
        String extension = skewed(random, EXTENSIONS);
        String url =
                "/" + skewed(random, SECTIONS) + "/" + Integer.toString(skewed(random, 200_000), 36) + "." + extension;
        String verb = random.nextInt(12) == 0 ? "POST" : "GET";
        int roll = random.nextInt(100);
        int response = roll < 78 ? 200 : roll < 90 ? 304 : roll < 93 ? 301 : roll < 98 ? 404 : roll < 99 ? 403 : 502;
        long bytes = response == 304 ? 0 : logNormal(random, 9000, 1.5);
        String referrer = skewed(random, REFERRERS);
        text(
                json,
                "message",
                address + " - - \\\"" + verb + " " + url + " HTTP/2.0\\\" " + response + " " + bytes + " \\\""
                        + referrer + "\\\"");
        text(json, "clientip", address);
        text(json, "vhost", skewed(random, SITES) + ".example.com");
        text(json, "edge", "edge" + random.nextInt(EDGES));
        text(json, "verb", verb);
        text(json, "url", url);
        text(json, "extension", extension);
        key(json, "response").append(response);
        key(json, "bytes").append(bytes);
        key(json, "seconds").append((1 + logNormal(random, 40, 1.1)) / 1000.0);
        text(json, "referrer", referrer);
        text(json, "agent", agent);
        text(json, "cache", random.nextInt(4) == 0 ? "MISS" : "HIT");
        object(json, "geo", () -> {
            text(json, "country", skewed(visit, COUNTRIES));
            key(json, "asn").append(1000 + skewed(visit, 5000));
        });
    }

    private static String address(SplittableRandom visit) {
        return visit.nextInt(11, 223) + "." + visit.nextInt(256) + "." + visit.nextInt(256) + "."
                + visit.nextInt(1, 255);
    }
}
