package dev.logbridge.compat.cases;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Dataset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The plain searches of the case files, for tests that need valid requests to start from. */
public final class CaseSeeds {
    /** {@code index + "-empty"} has the same mappings and no logs. */
    public record Search(String index, JsonNode body) {}

    private CaseSeeds() {}

    /** Loads the dataset of every {@code stride}th file that has such searches, under names with the prefix. */
    public static List<Search> load(Backend backend, String prefix, int stride) throws IOException {
        var searches = new ArrayList<Search>();
        int files = 0;
        for (CaseFile file : CaseFile.all()) {
            Dataset dataset = file.datasets().get("");
            String index = prefix + files;
            List<Search> plain = file.cases()
                    .valueStream()
                    .filter(each -> !each.has("path") && each.path("body").isObject())
                    .map(each -> new Search(index, CaseRun.replace(each.get("body"), "index", index)))
                    .toList();
            if (dataset != null && !plain.isEmpty() && files++ % stride == 0) {
                Dataset.of(CaseRun.replace(dataset.definition(), "index", index))
                        .load(backend, index);
                Dataset.of(dataset.definition().deepCopy().retain("settings", "mappings"))
                        .load(backend, index + "-empty");
                searches.addAll(plain);
            }
        }
        return searches;
    }
}
