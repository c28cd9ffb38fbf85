package dev.logbridge.compat.ui;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Browser;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** One OpenSearch Dashboards 2.x, in a browser of its own. Elements are named by their {@code data-test-subj}. */
public final class Dashboards implements AutoCloseable {
    /** A page often sends its next request only once it has drawn the last reply. */
    private static final int QUIET_MILLIS = 1000;

    private final Browser browser;
    private final Backend server;

    public Dashboards(URI url, Path downloads) throws IOException {
        server = new Backend(URI.create(url.toString().replaceFirst("/+$", "")));
        browser = new Browser(downloads);
        try (InputStream script = Objects.requireNonNull(Dashboards.class.getResourceAsStream("watch.js"))) {
            browser.driver()
                    .executeCdpCommand(
                            "Page.addScriptToEvaluateOnNewDocument",
                            Map.of("source", new String(script.readAllBytes(), StandardCharsets.UTF_8)));
        }
    }

    /** The URL state for the week before an instant. It is absolute, so that two UIs ask the same questions. */
    public static String weekUntil(Instant end) {
        return "_g=(refreshInterval:(pause:!t,value:0),time:(from:'%s',to:'%s'))"
                .formatted(end.minus(7, ChronoUnit.DAYS), end);
    }

    public static String subject(String name) {
        return "[data-test-subj~='" + name + "']";
    }

    public Browser browser() {
        return browser;
    }

    /** Loads the page anew, also when only the part after the # differs. */
    public void open(String path) {
        browser.open("about:blank");
        browser.open(server.url() + path);
        browser.find(subject("headerGlobalNav"));
    }

    public void click(String subject) {
        browser.click(subject(subject));
    }

    public String text(String subject) {
        return browser.find(subject(subject)).getText();
    }

    public List<String> texts(String subject) {
        return browser.texts(subject(subject));
    }

    /** Replaces what the element holds. */
    public WebElement type(String selector, String text) {
        browser.click(selector);
        WebElement input = browser.find(selector);
        input.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE);
        // As one paste: key by key, some inputs add a star or a closing bracket.
        browser.driver().executeCdpCommand("Input.insertText", Map.of("text", text));
        return input;
    }

    /** Waits until the page is quiet, and returns the time from the start of its load to its last reply or drawing. */
    public Duration settle() {
        double began = ((Number) script("return performance.now()")).doubleValue();
        browser.await("a quiet page", () -> Boolean.TRUE.equals(script("""
                return watched.open === 0 && performance.now() - Math.max(watched.lastActivity, %s) > %d
                    && !document.querySelector('[data-render-complete=false], [data-test-subj=globalLoadingIndicator]')
                """.formatted(began, QUIET_MILLIS))));
        return Duration.ofMillis(((Number) script("return watched.lastActivity")).longValue());
    }

    /** Does something that makes the page search, and waits for the result. */
    public void searchBy(Runnable action) {
        script("return watched.calls = []");
        action.run();
        browser.await(
                "a search",
                () -> Boolean.TRUE.equals(script("return watched.calls.some(c => c.path.includes('search/'))")));
        settle();
    }

    /** The page's requests since it was loaded, or since {@link #searchBy} began. */
    public List<Call> calls() {
        return json(String.valueOf(script("return JSON.stringify(watched.calls)")))
                .valueStream()
                .map(call -> new Call(
                        call.path("path").asText(),
                        json(call.path("request").asText()),
                        call.path("status").asInt(),
                        json(call.path("reply").asText())))
                .toList();
    }

    private static JsonNode json(String text) {
        return Answer.of(200, "json", text).body();
    }

    private Object script(String source) {
        return Objects.requireNonNull(browser.driver().executeScript(source));
    }

    /** Presses the data set's button on the home page, unless it is installed. */
    public void install(SampleData data) {
        open("/app/home#/tutorial_directory");
        browser.find(subject("sampleDataSetCard" + data.id()));
        if (texts("removeSampleDataSet" + data.id()).isEmpty()) {
            click("addSampleDataSet" + data.id());
        }
        browser.find(subject("removeSampleDataSet" + data.id()));
    }

    /** Returns how long it took until every panel was drawn. */
    public Duration openDashboard(String id, String state) {
        open("/app/dashboards#/view/" + id + "?" + state);
        browser.await("every panel drawn", () -> {
            int panels = browser.all(subject("dashboardPanel")).size();
            return panels > 0
                    && browser.all(subject("dashboardPanel") + ":has([data-render-complete=true])")
                                    .size()
                            == panels;
        });
        return settle();
    }

    /** A call of the UI's own API. */
    public Answer api(String method, String target) {
        return server.send(new Question(method, target, ""), Map.of("osd-xsrf", "true"));
    }

    /** Reads from the server behind the UI, as its console does. */
    public JsonNode behind(String target) {
        return api("POST", "/api/console/proxy?method=GET&path=" + URLEncoder.encode(target, StandardCharsets.UTF_8))
                .body();
    }

    @Override
    public void close() {
        browser.close();
    }
}
