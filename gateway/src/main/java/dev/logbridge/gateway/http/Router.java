package dev.logbridge.gateway.http;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the handler of a path. At each segment a literal is tried before a placeholder. */
public final class Router {
    private final Node root = new Node();
    private final List<Route> all = new ArrayList<>();

    /**
     * Starts a route.
     *
     * @param methods comma-separated, such as {@code "GET,POST"}
     * @param paths such as {@code "/{index}/_search"}
     */
    public Builder on(Rule rule, String methods, String... paths) {
        return new Builder(rule, Request.split(methods), List.of(paths));
    }

    public List<Route> routes() {
        return List.copyOf(all);
    }

    /** The routes of every path that fits, best first. */
    public List<Route> candidates(List<String> segments) {
        var found = new ArrayList<Route>();
        root.collect(segments, 0, found);
        return found;
    }

    public final class Builder {
        private final Rule rule;
        private final List<String> methods;
        private final List<String> paths;
        private final Set<String> accepted = new HashSet<>();
        private final Set<String> refused = new HashSet<>();

        private Builder(Rule rule, List<String> methods, List<String> paths) {
            this.rule = rule;
            this.methods = methods;
            this.paths = paths;
        }

        /** The URL parameters that the handler honours, or that cannot change its answer. */
        public Builder params(String... names) {
            return params(List.of(names));
        }

        public Builder params(Collection<String> names) {
            accepted.addAll(names);
            return this;
        }

        /** URL parameters that Elasticsearch has here and Logbridge does not. */
        public Builder refuse(String... names) {
            refused.addAll(List.of(names));
            return this;
        }

        public void handle(Handler handler) {
            for (String path : paths) {
                List<String> template = Arrays.stream(path.split("/"))
                        .filter(segment -> !segment.isEmpty())
                        .toList();
                Node node = root;
                for (String segment : template) {
                    node = node.child(segment);
                }
                for (String method : methods) {
                    var route = new Route(rule, method, template, Set.copyOf(accepted), Set.copyOf(refused), handler);
                    if (node.routes.putIfAbsent(method, route) != null) {
                        throw new IllegalStateException("two routes for " + method + " " + path);
                    }
                    all.add(route);
                }
            }
        }
    }

    private static final class Node {
        private final Map<String, Node> literals = new HashMap<>();
        private final Map<String, Route> routes = new LinkedHashMap<>();
        private @Nullable Node placeholder;

        Node child(String segment) {
            if (!Route.isPlaceholder(segment)) {
                return literals.computeIfAbsent(segment, _ -> new Node());
            }
            if (placeholder == null) {
                placeholder = new Node();
            }
            return placeholder;
        }

        void collect(List<String> segments, int depth, List<Route> found) {
            if (depth == segments.size()) {
                found.addAll(routes.values());
                return;
            }
            int before = found.size();
            String segment = segments.get(depth);
            Node literal = literals.get(segment);
            if (literal != null) {
                literal.collect(segments, depth + 1, found);
            }
            // "DELETE /_search" is a wrong method for an API, not a request to delete an index of that name.
            boolean namesAnApi = depth == 0 && found.size() > before;
            if (placeholder != null && !namesAnApi) {
                placeholder.collect(segments, depth + 1, found);
            }
        }
    }
}
