package dev.logbridge.gateway.http;

import dev.logbridge.dsl.RequestException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** One method on one path. */
public record Route(
        Rule rule, String method, List<String> template, Set<String> accepted, Set<String> refused, Handler handler) {
    /** Parameters that the edge honours for every route. There is no master node to wait for. */
    private static final Set<String> COMMON = Set.of(
            "pretty",
            "human",
            "error_trace",
            "filter_path",
            "format",
            "source",
            "source_content_type",
            "typed_keys",
            "rest_total_hits_as_int",
            "include_type_name",
            "master_timeout",
            "cluster_manager_timeout");

    static boolean isPlaceholder(String segment) {
        return segment.startsWith("{");
    }

    /** What each placeholder matched. */
    public Map<String, String> bind(List<String> segments) {
        var values = new HashMap<String, String>();
        for (int i = 0; i < template.size(); i++) {
            String part = template.get(i);
            if (isPlaceholder(part)) {
                values.put(part.substring(1, part.length() - 1), segments.get(i));
            }
        }
        return values;
    }

    /** Fails on a parameter that the handler would not honour. */
    public void check(String path, Set<String> params) {
        var unknown = new TreeSet<String>();
        for (String name : params) {
            if (refused.contains(name)) {
                throw RequestException.unsupported("the [" + name + "] parameter of [" + path + "]");
            }
            if (!accepted.contains(name) && !COMMON.contains(name)) {
                unknown.add("[" + name + "]");
            }
        }
        if (!unknown.isEmpty()) {
            throw RequestException.illegalArgument("request [" + path + "] contains unrecognized parameter"
                    + (unknown.size() > 1 ? "s: " : ": ") + String.join(", ", unknown));
        }
    }
}
