package dev.logbridge.gateway.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Each allowance is shown beside the nearest wrong answer that it must not let through. */
class ReplyComparisonTest {
    private static final String BY_TIME = "{'sort':['t']}";

    @Test
    void tiesAreSetsButOtherOrderCounts() {
        assertThat(paths(BY_TIME, hits(3, "a:1", "b:1", "c:2"), hits(3, "b:1", "a:1", "c:2")))
                .isEmpty();
        assertThat(paths(BY_TIME, hits(3, "a:1", "b:1", "c:2"), hits(3, "a:1", "c:2", "b:1")))
                .containsExactly("/hits/hits/1/sort");
        assertThat(paths(BY_TIME, hits(2, "a:1", "b:1"), hits(2, "a:1", "a:1"))).containsExactly("/hits/hits");
    }

    @Test
    void anotherHitIsOnlyAllowedAtACutOff() {
        assertThat(paths(BY_TIME, hits(9, "a:1", "b:2"), hits(9, "a:1", "x:2"))).isEmpty();
        assertThat(paths(BY_TIME, hits(2, "a:1", "b:2"), hits(2, "a:1", "x:2"))).containsExactly("/hits/hits/1");
        assertThat(paths(BY_TIME, hits(9, "a:1", "b:2", "c:3"), hits(9, "a:1", "x:2", "c:3")))
                .containsExactly("/hits/hits/1");
    }

    @Test
    void theReferenceDecidesWhetherAHitBelongsAtTheCutOff() {
        String expected = hits(9, "a:1", "b:2");
        String actual = hits(9, "a:1", "x:2");
        assertThat(paths(BY_TIME, expected, actual, replying(hits(1, "x:2")))).isEmpty();
        assertThat(paths(BY_TIME, expected, actual, replying(hits(1, "x:7")))).containsExactly("/hits/hits/1/sort/0");
        assertThat(paths(BY_TIME, expected, actual, replying(hits(0)))).containsExactly("/hits/hits/1");
    }

    @Test
    void docValuesAndScoresAreOurOwn() {
        assertThat(paths("{'sort':['_doc']}", hits(2, "a:0", "b:1"), hits(2, "b:70", "a:71")))
                .isEmpty();
        assertThat(paths("{}", "{'hits':{'max_score':2.5}}", "{'hits':{'max_score':1.0}}"))
                .isEmpty();
        assertThat(paths("{}", "{'hits':{'max_score':null}}", "{'hits':{'max_score':1.0}}"))
                .isNotEmpty();
    }

    @Test
    void onlySumsMayRound() {
        assertThat(metric("sum", "0.30000000000000004", "0.3", Reference.UNAVAILABLE))
                .isEmpty();
        assertThat(metric("sum", "0.3001", "0.3", Reference.UNAVAILABLE)).isNotEmpty();
        assertThat(metric("sum", "3.0", "3", Reference.UNAVAILABLE)).isNotEmpty();
        assertThat(metric("max", "0.30000000000000004", "0.3", Reference.UNAVAILABLE))
                .isNotEmpty();
    }

    @Test
    void anEstimateMustBeAsCloseAsTheReferences() {
        Reference exact = replying("{'aggregations':{'a':{'value':5000}}}");
        assertThat(metric("cardinality", "5040", "4990", exact)).isEmpty();
        assertThat(metric("cardinality", "5040", "5100", exact)).isNotEmpty();
        assertThat(metric("cardinality", "12", "13", Reference.UNAVAILABLE)).isNotEmpty();
    }

    @Test
    void termsWithEqualCountsKeepTheOrderOfTheirKeys() {
        String buckets = "{'aggregations':{'a':{'buckets':[{'key':'%s','doc_count':1},{'key':'%s','doc_count':1}]}}}";
        assertThat(paths("{'aggs':{'a':{'terms':{}}}}", buckets.formatted("x", "y"), buckets.formatted("y", "x")))
                .containsExactly("/aggregations/a/buckets/0");
    }

    @Test
    void anEmptyMetaIsOnlyOwedWhenAskedFor() {
        String expected = "{'aggregations':{'a':{'doc_count':1,'meta':{}}}}";
        String actual = "{'aggregations':{'a':{'doc_count':1}}}";
        assertThat(paths("{'aggs':{'a':{'filter':{}}}}", expected, actual)).isEmpty();
        assertThat(paths("{'aggs':{'a':{'filter':{},'meta':{}}}}", expected, actual))
                .containsExactly("/aggregations/a/meta");
    }

    @Test
    void errorsAgreeByRootCause() {
        String error = "{'error':{'root_cause':[{'type':'%s','reason':'%s'}]}}";
        assertThat(paths("{}", error.formatted("parsing", "one"), error.formatted("parsing", "other")))
                .isEmpty();
        assertThat(paths("{}", error.formatted("parsing", "one"), error.formatted("shard", "one")))
                .containsExactly("/error");
    }

    @Test
    void nothingInASourceIsExcused() {
        var question = new Question("GET", "/i/_doc/1", "");
        Answer expected = answer("{'_seq_no':0,'_source':{'took':1}}");
        assertThat(ReplyComparison.compare(
                        question, expected, answer("{'_seq_no':8,'_source':{'took':2},'x':1}"), Reference.UNAVAILABLE))
                .extracting(Difference::path)
                .containsExactly("/_source/took", "/x");
    }

    private static List<String> metric(String kind, String expected, String actual, Reference reference) {
        String reply = "{'aggregations':{'a':{'value':%s}}}";
        return paths(
                "{'aggs':{'a':{'" + kind + "':{}}}}", reply.formatted(expected), reply.formatted(actual), reference);
    }

    private static String hits(int total, String... idsAndSortValues) {
        return Arrays.stream(idsAndSortValues)
                .map(hit -> "{'_id':'%s','sort':[%s]}".formatted((Object[]) hit.split(":")))
                .collect(Collectors.joining(",", "{'hits':{'total':{'value':" + total + "},'hits':[", "]}}"));
    }

    private static Reference replying(String reply) {
        return _ -> Optional.of(answer(reply));
    }

    private static List<String> paths(String request, String expected, String actual) {
        return paths(request, expected, actual, Reference.UNAVAILABLE);
    }

    private static List<String> paths(String request, String expected, String actual, Reference reference) {
        var question = Question.post("/i/_search", request.replace('\'', '"'));
        return ReplyComparison.compare(question, answer(expected), answer(actual), reference).stream()
                .map(Difference::path)
                .toList();
    }

    private static Answer answer(String body) {
        return Answer.of(200, "application/json", body.replace('\'', '"'));
    }
}
