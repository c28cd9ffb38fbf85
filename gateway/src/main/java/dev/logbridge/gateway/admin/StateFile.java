package dev.logbridge.gateway.admin;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.platform.admin.Declaration;
import dev.logbridge.platform.cluster.Topology;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a declared state. An unknown key is an error. */
final class StateFile {
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");
    private static final Pattern TABLE = Pattern.compile("\\w{1,32}");
    private static final Pattern DAYS = Pattern.compile("[1-9]\\d{0,4}d");
    private static final Pattern TENANT = Pattern.compile("[^\\s*?,:\"<>|/\\\\#]{1,255}");

    private enum Role {
        DATA,
        QUERY
    }

    private StateFile() {}

    static Declaration parse(JsonValue file) {
        JsonObject root = file.object();
        Topology topology = root.get("nodes").map(StateFile::topology).orElse(Topology.UNDECLARED);
        var tenants = new ArrayList<Declaration.Tenant>();
        root.get("tenants")
                .ifPresent(all -> all.object()
                        .value()
                        .node()
                        .properties()
                        .forEach(tenant -> tenants.add(tenant(
                                tenant.getKey(), new JsonValue(tenant.getValue(), "tenants." + tenant.getKey())))));
        root.finish();
        return new Declaration(topology, tenants);
    }

    private static Topology topology(JsonValue nodes) {
        var shards = new LinkedHashMap<String, List<Topology.Node>>();
        var queryNodes = new ArrayList<Topology.Node>();
        var urls = new HashSet<URI>();
        nodes.object().rest().forEach((name, value) -> {
            JsonObject settings = value.object();
            if (!NAME.matcher(name).matches()) {
                throw value.invalid("a node's name is up to 64 letters, digits, dots, dashes and underscores");
            }
            boolean holdsData = settings.require("role").oneOf(Role.class) == Role.DATA;
            Topology.Node node;
            try {
                node = new Topology.Node(
                        name,
                        ConfigFile.serverUrl(settings.require("url").text()),
                        holdsData ? matching(settings.require("tcp"), Pattern.compile(".+"), "host:port") : "",
                        holdsData && settings.bool("secure", false));
            } catch (IllegalArgumentException e) {
                throw value.invalid(String.valueOf(e.getMessage()));
            }
            if (!urls.add(node.url())) {
                throw value.invalid("another node has the same url");
            }
            if (holdsData) {
                String shard = matching(settings.require("shard"), NAME, "a name of letters and digits");
                shards.computeIfAbsent(shard, _ -> new ArrayList<>()).add(node);
            } else {
                queryNodes.add(node);
            }
            settings.finish();
        });
        if (shards.isEmpty()) {
            throw nodes.invalid("expected at least one node with the role [data]");
        }
        return new Topology(
                shards.entrySet().stream()
                        .map(shard -> new Topology.Shard(shard.getKey(), shard.getValue()))
                        .toList(),
                queryNodes);
    }

    private static Declaration.Tenant tenant(String name, JsonValue value) {
        if (!TENANT.matcher(name).matches() || !name.equals(name.toLowerCase(Locale.ROOT))) {
            throw value.invalid("a tenant is named as its indices are, without their date or number: logs, not logs-*");
        }
        if (value.isNull()) {
            return new Declaration.Tenant(name, null, null, null, Set.of(), Set.of());
        }
        JsonObject settings = value.object();
        var tenant = new Declaration.Tenant(
                name,
                settings.get("table")
                        .map(table -> matching(table, TABLE, "up to 32 letters, digits and underscores"))
                        .orElse(null),
                settings.get("retention").map(StateFile::days).orElse(null),
                settings.get("tiers").map(StateFile::tiers).orElse(null),
                fields(settings.get("pinned")),
                fields(settings.get("overflow")));
        settings.finish();
        return tenant;
    }

    private static Declaration.Tiers tiers(JsonValue value) {
        JsonObject settings = value.object();
        String policy = settings.require("policy").text();
        Map<String, Integer> days = new HashMap<>();
        settings.require("after").object().rest().forEach((volume, age) -> days.put(volume, days(age)));
        settings.finish();
        return new Declaration.Tiers(policy, days);
    }

    /** A name stands for its usual keyword subfield too, which is what charts read. */
    private static Set<String> fields(Optional<JsonValue> names) {
        var fields = new HashSet<String>();
        names.map(JsonValue::texts).orElse(List.of()).forEach(name -> fields.addAll(List.of(name, name + ".keyword")));
        return fields;
    }

    private static int days(JsonValue value) {
        String text = matching(value, DAYS, "a number of days, such as 30d");
        return Integer.parseInt(text.substring(0, text.length() - 1));
    }

    private static String matching(JsonValue value, Pattern pattern, String expected) {
        if (!pattern.matcher(value.text()).matches()) {
            throw value.invalid("expected " + expected + " but found [" + value.text() + "]");
        }
        return value.text();
    }
}
