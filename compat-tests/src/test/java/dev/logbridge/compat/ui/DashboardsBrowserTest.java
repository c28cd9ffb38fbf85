package dev.logbridge.compat.ui;

import static dev.logbridge.compat.ui.Dashboards.subject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.logbridge.compat.support.Project;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.ListAssert;
import org.assertj.core.api.ObjectAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

/**
 * A user's first hour with OpenSearch Dashboards on an empty Logbridge. A second UI, on an empty Elasticsearch, is
 * taken through the same steps and gives the expected pages. Later steps use what earlier ones made.
 */
@EnabledIfSystemProperty(
        named = "ui.url",
        matches = ".+",
        disabledReason = "needs two running UIs; see docs/testing.md")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardsBrowserTest {
    private static final Path OUTPUT = Project.root().resolve("compat-tests/target/browser");
    private static final String WEEK = Dashboards.weekUntil(Instant.now().truncatedTo(ChronoUnit.MINUTES));
    private static final String PATTERN = "opensearch_dashboards_sample_data_l*";
    private static final String TITLE = "Größe & <traffic>";
    private static final Dimension WHOLE_DASHBOARD = new Dimension(1440, 3400);

    private static Dashboards ours;
    private static Dashboards reference;

    @BeforeAll
    static void openBrowsers() throws IOException {
        assertThat(System.getProperty("ui.reference.url"))
                .as("ui.reference.url")
                .isNotBlank();
        Project.deleteTree(OUTPUT);
        ours = new Dashboards(URI.create(System.getProperty("ui.url")), OUTPUT);
        reference = new Dashboards(URI.create(System.getProperty("ui.reference.url")), OUTPUT.resolve("reference"));
    }

    @AfterEach
    void takeScreenshots(TestInfo test) throws IOException {
        String name = test.getDisplayName().replaceAll("\\W+", "-").replaceAll("^-|-$", "") + ".png";
        ours.browser().screenshot(OUTPUT.resolve(name));
        reference.browser().screenshot(OUTPUT.resolve("reference").resolve(name));
    }

    @AfterAll
    static void closeBrowsers() {
        try (var _ = ours;
                var _ = reference) {
            System.out.println("Screenshots are in " + OUTPUT);
        }
    }

    @Test
    @Order(1)
    void startsFresh() {
        assertThat(ours.behind("/").at("/version/build_hash").asText()).isEqualTo("logbridge");
        assertThat(reference.behind("/").at("/version/build_hash").asText()).isNotEqualTo("logbridge");
        assertThat(ours.api("GET", "/api/status")
                        .body()
                        .at("/status/overall/state")
                        .asText())
                .isEqualTo("green");
        same(ui -> ui.behind("/_alias")).hasToString("{\".kibana_1\":{\"aliases\":{\".kibana\":{}}}}");
    }

    @Test
    @Order(2)
    void installsSampleData() {
        for (SampleData data : SampleData.values()) {
            both(ui -> ui.install(data));
            String count = "/opensearch_dashboards_sample_data_" + data.id() + "/_count";
            both(ui -> ui.browser()
                    .await(
                            "the sample data",
                            () -> ui.behind(count).path("count").asInt() > 0));
            both(ui -> ui.behind("/_refresh"));
            same(ui -> ui.behind(count).path("count"));
        }
    }

    @Test
    @Order(3)
    void createsAnIndexPattern() {
        both(ui -> {
            ui.open("/app/management/opensearch-dashboards/indexPatterns/create");
            ui.browser().find(subject("createIndexPatternStep1IndicesList"));
            ui.type(subject("createIndexPatternNameInput"), PATTERN);
            ui.settle();
            ui.click("createIndexPatternGoToStep2Button");
            ui.browser().click(subject("createIndexPatternTimeFieldSelect") + " option[value=timestamp]");
            ui.click("createIndexPatternButton");
            assertThat(ui.text("indexPatternTitle")).isEqualTo(PATTERN);
            ui.settle();
        });
        same(ui -> saved(ui, "index-pattern", PATTERN).at("/attributes/fields").asText())
                .asString()
                .contains("geo.coordinates", "machine.os.keyword");
    }

    @ParameterizedTest(name = "discover {0} {1}")
    @Order(4)
    @CsvSource(
            delimiter = '|',
            value = {
                "kuery | *",
                "kuery | response:404 and bytes > 5000",
                "kuery | \"GET /opensearch\" and not geo.dest:(CN or IN)",
                "kuery | machine.os:win* and clientip:\"128.0.0.0/2\" and memory:*",
                "lucene | extension:(css OR zip) AND bytes:[2000 TO 9000} -tags:error",
                "lucene | agent:firefx~1 AND url.keyword:/.*beats.*/"
            })
    void discoverSearches(String language, String query) {
        both(ui -> {
            discover(ui, language);
            ui.searchBy(() -> ui.type(subject("queryInput"), query).sendKeys(Keys.ENTER));
        });
        assertSameHits();
    }

    @Test
    @Order(5)
    void discoverSuggestsValues() {
        sameList(ui -> {
                    discover(ui, "kuery");
                    ui.click("addFilter");
                    choose(ui, "filterFieldSuggestionList", "machine.os.keyword");
                    choose(ui, "filterOperatorList", "is");
                    enter(ui, "filterParams", "win");
                    // The list also narrows itself, so what the server suggested is read from its reply.
                    return ui.calls().stream()
                            .filter(call ->
                                    call.request().path("query").asText().equals("win"))
                            .flatMap(call -> call.reply().valueStream().map(JsonNode::asText))
                            .distinct()
                            .toList();
                })
                .containsExactlyInAnyOrder("win 7", "win 8", "win xp");
        sameList(ui -> ui.browser().texts("[role=option]")).hasSize(3);
    }

    @Test
    @Order(6)
    void discoverFilters() {
        both(ui -> {
            discover(ui, "kuery");
            addFilter(ui, "geo.dest", "is", "US");
            addFilter(ui, "extension.keyword", "is not", "css");
        });
        assertSameHits();
    }

    @Test
    @Order(7)
    void discoverShowsSurroundingDocuments() {
        sameList(ui -> {
                    discover(ui, "kuery");
                    ui.click("docTableExpandToggleColumn");
                    String link = ui.browser()
                            .find(subject("docTableRowAction") + "[href*='/context/']")
                            .getDomProperty("href");
                    ui.open(link.substring(link.indexOf("/app/")));
                    awaitRows(ui, 11);
                    ui.searchBy(() -> ui.click("successorsLoadMoreButton"));
                    awaitRows(ui, 16);
                    ui.searchBy(() -> ui.click("predecessorsLoadMoreButton"));
                    awaitRows(ui, 21);
                    return rows(ui);
                })
                .hasSize(21);
    }

    @ParameterizedTest(name = "dashboard {0}")
    @Order(8)
    @CsvSource({"LOGS, 11", "FLIGHTS, 18", "ECOMMERCE, 12"})
    void showsEveryPanel(SampleData data, int panels) {
        both(ui -> {
            ui.browser().driver().manage().window().setSize(WHOLE_DASHBOARD);
            ui.openDashboard(data.dashboardId(), WEEK);
        });
        assertThat(Calls.assertSameData(reference.calls(), ours.calls())).isGreaterThanOrEqualTo(panels - 2);
        sameList(DashboardsBrowserTest::panels).hasSize(panels);
        assertThat(ours.browser().texts(".visError, .vgaVis__message--err, .euiToast--danger, .embPanel__error"))
                .isEmpty();
    }

    @Test
    @Order(9)
    void savesExportsAndImportsADashboard() throws IOException {
        ours.open("/app/dashboards#/create?" + WEEK);
        ours.click("dashboardAddPanelButton");
        ours.type(subject("savedObjectFinderSearchInput"), "goals");
        ours.settle();
        ours.click("savedObjectTitle[Logs]-Goals");
        ours.click("euiFlyoutCloseButton");
        ours.click("dashboardSaveMenuItem");
        ours.type(subject("savedObjectTitle"), TITLE);
        ours.click("confirmSaveSavedObjectButton");
        ours.browser().find(subject("saveDashboardSuccess"));
        JsonNode before = saved(ours, "dashboard", TITLE);
        String id = before.path("id").asText();

        ours.open("/app/management/opensearch-dashboards/objects");
        ours.settle();
        ours.type(subject("savedObjectSearchBar"), "größe").sendKeys(Keys.ENTER);
        ours.browser()
                .await(
                        "one match",
                        () -> ours.texts("savedObjectsTableRowTitle").equals(List.of(TITLE)));
        ours.click("checkboxSelectRow-" + id);
        ours.browser().click(subject("savedObjectsManagementDelete") + " ~ * button, .euiPopover > div > .euiButton");
        ours.browser().click(".euiPopover__panel .euiButton");
        Path export = OUTPUT.resolve("export.ndjson");
        ours.browser().await("the export", () -> Files.exists(export));
        assertThat(Files.readString(export)).contains(id, "[Logs] Goals", "\"exportedCount\":3");

        ours.click("savedObjectsManagementDelete");
        ours.click("confirmModalConfirmButton");
        ours.browser().await("no match", () -> saved(ours, "dashboard", TITLE).isMissingNode());

        ours.click("importObjects");
        ours.browser().find(subject("importSavedObjectsImportBtn"));
        ours.browser().all(".euiFilePicker__input").getFirst().sendKeys(export.toString());
        ours.click("importSavedObjectsImportBtn");
        assertThat(ours.text("importSavedObjectsSuccess")).contains("3 objects imported");
        JsonNode after = saved(ours, "dashboard", TITLE);
        assertThat(after.path("attributes")).isEqualTo(before.path("attributes"));
        assertThat(after.path("references")).isEqualTo(before.path("references"));
        assertSavedDashboardShows();
    }

    @Test
    @Order(10)
    void keepsItAfterARestart() throws IOException, InterruptedException {
        String restart = System.getProperty("ui.restart", "");
        assumeFalse(restart.isEmpty(), "ui.restart names no command");
        JsonNode before = saved(ours, "dashboard", TITLE);
        Process command = new ProcessBuilder("sh", "-c", restart)
                .redirectErrorStream(true)
                .redirectOutput(OUTPUT.resolve("restart.log").toFile())
                .start();
        assertThat(command.waitFor()).isZero();
        assertThat(saved(ours, "dashboard", TITLE)).isEqualTo(before);
        assertThat(ours.behind("/.kibana*/_alias").fieldNames())
                .toIterable()
                .as("a second migration would have made .kibana_2")
                .containsExactly(".kibana_1");
        assertSavedDashboardShows();
    }

    private static void assertSavedDashboardShows() {
        ours.openDashboard(saved(ours, "dashboard", TITLE).path("id").asText(), WEEK);
        reference.openDashboard(SampleData.LOGS.dashboardId(), WEEK);
        String gauge = "[data-test-subj=embeddablePanel]:has(.chart-label) .visualization";
        assertThat(ours.browser().texts(gauge))
                .isEqualTo(reference.browser().texts(gauge))
                .singleElement()
                .asString()
                .matches("[1-9]\\d+\\sUnique Visitors");
    }

    private static void discover(Dashboards ui, String language) {
        String pattern = saved(ui, "index-pattern", PATTERN).path("id").asText();
        ui.open("/app/discover#/?%s&_a=(columns:!(clientip,bytes,message),index:'%s',query:(language:%s,query:''))"
                .formatted(WEEK, pattern, language));
        ui.text("discoverQueryHits");
        ui.settle();
    }

    private static void addFilter(Dashboards ui, String field, String operator, String value) {
        ui.click("addFilter");
        choose(ui, "filterFieldSuggestionList", field);
        choose(ui, "filterOperatorList", operator);
        choose(ui, "filterParams", value);
        ui.searchBy(() -> ui.click("saveFilter"));
    }

    private static void enter(Dashboards ui, String list, String text) {
        ui.browser().click(subject(list) + " " + subject("comboBoxInput"));
        ui.browser().driver().switchTo().activeElement().sendKeys(text);
        ui.settle();
    }

    private static void choose(Dashboards ui, String list, String option) {
        enter(ui, list, option);
        ui.browser().click("[role=option][title='" + option + "']");
    }

    private static void assertSameHits() {
        Calls.assertSameData(reference.calls(), ours.calls());
        same(ui -> ui.text("discoverQueryHits")).asString().matches("[1-9][\\d,]*");
        sameList(DashboardsBrowserTest::rows).isNotEmpty();
    }

    private static void awaitRows(Dashboards ui, int count) {
        ui.browser().await(count + " rows", () -> rows(ui).size() == count);
    }

    private static List<String> rows(Dashboards ui) {
        return ui.browser().texts(subject("docTableRow") + ", " + subject("docTableAnchorRow"));
    }

    /** Of a table of hits only the times count, because each server orders ties its own way. */
    private static List<String> panels(Dashboards ui) {
        return ui.texts("embeddablePanel").stream()
                .map(text -> text.replaceAll("(?s)(@ [\\d:.]{12}).*?(?=\\t\\w+ \\d+, \\d{4} @|$)", "$1"))
                .toList();
    }

    private static JsonNode saved(Dashboards ui, String type, String title) {
        return ui.api("GET", "/api/saved_objects/_find?per_page=100&type=" + type)
                .body()
                .path("saved_objects")
                .valueStream()
                .filter(object -> object.at("/attributes/title").asText().equals(title))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static void both(Consumer<Dashboards> steps) {
        steps.accept(reference);
        steps.accept(ours);
    }

    private static ObjectAssert<Object> same(Function<Dashboards, Object> reading) {
        Object expected = reading.apply(reference);
        return assertThat(reading.apply(ours)).isEqualTo(expected);
    }

    private static ListAssert<String> sameList(Function<Dashboards, List<String>> reading) {
        List<String> expected = reading.apply(reference);
        return assertThat(reading.apply(ours)).containsExactlyElementsOf(expected);
    }
}
