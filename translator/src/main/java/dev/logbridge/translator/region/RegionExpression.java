package dev.logbridge.translator.region;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.IndexNames;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/**
 * An index expression, taken apart by region.
 *
 * @param local empty if only other regions are named
 */
record RegionExpression(List<String> local, SequencedMap<Region, List<String>> remote) {
    static RegionExpression parse(String expression, List<Region> regions) {
        var parsed = new RegionExpression(new ArrayList<>(), new LinkedHashMap<>());
        for (String term : expression.split(",")) {
            // A colon inside date math belongs to its time zone.
            int colon = term.startsWith("<") || term.startsWith("-<") ? -1 : term.indexOf(':');
            if (colon < 0) {
                parsed.local.add(term);
                continue;
            }
            boolean excludes = term.startsWith("-");
            String where = term.substring(excludes ? 1 : 0, colon);
            String indices = term.substring(colon + 1);
            List<Region> named = regions.stream()
                    .filter(region -> Wildcards.matches(where, region.name()))
                    .toList();
            if (named.isEmpty() && !Wildcards.isPattern(where)) {
                throw new RequestException(
                        404, "no_such_remote_cluster_exception", "no such remote cluster: [" + where + "]");
            }
            if (indices.isEmpty()) {
                throw IndexNames.notFound(term);
            }
            named.forEach(region -> parsed.add(region, indices.equals("_all") ? "*" : indices, excludes));
        }
        return parsed;
    }

    private void add(Region region, String indices, boolean excludes) {
        if (!excludes) {
            remote.computeIfAbsent(region, _ -> new ArrayList<>()).add(indices);
        } else if (indices.equals("*")) {
            remote.remove(region);
        } else if (remote.containsKey(region)) {
            remote.get(region).add("-" + indices);
        }
    }

    /** Before any region is asked, so that its 404 cannot tell a stranger which names are free. */
    void requireNamed() {
        remote.forEach((region, terms) -> terms.stream()
                .filter(term -> !Wildcards.isPattern(term))
                .forEach(term ->
                        Clearance.current().require(Right.READ, region.name() + ":" + term.replaceFirst("^-", ""))));
    }
}
