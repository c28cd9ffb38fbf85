package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * ILM policies. The delete phase sets how long an index keeps its logs. The other phases only arrange shards, of which
 * there are none, so they are stored and have no effect.
 */
public final class LifecyclePolicies {
    static final String SETTING = "index.lifecycle.name";

    private static final Set<String> PHASES = Set.of("hot", "warm", "cold", "frozen", "delete");

    /** @param stored the policy with its version and date, as it is returned */
    private record Policy(
            String name, long version, @Nullable Duration retention, JsonValue stored) {}

    private final Platform platform;
    private final IndexCatalog catalog;
    private final Clock clock;
    private final Shelf<Policy> policies;

    public LifecyclePolicies(Platform platform, IndexCatalog catalog, Clock clock) {
        this.platform = platform;
        this.catalog = catalog;
        this.clock = clock;
        policies = new Shelf<>(platform.metadata(), "lifecycle_policy", LifecyclePolicies::parse);
    }

    public synchronized void put(String name, JsonValue json) {
        JsonObject body = json.object();
        ObjectNode stored = TreeReply.object()
                .put("version", policies.get(name).map(Policy::version).orElse(0L) + 1)
                .put("modified_date", Instant.ofEpochMilli(clock.millis()).toString());
        stored.set("policy", body.require("policy").node());
        body.finish();
        stored.at("/policy/phases").forEach(phase -> {
            if (phase instanceof ObjectNode options && !options.has("min_age")) {
                options.put("min_age", "0ms");
            }
        });
        policies.put(name, new JsonValue(stored, ""));
        users(name).forEach(this::enforce);
    }

    public Reply get(List<String> names) {
        names.forEach(this::require);
        ObjectNode json = TreeReply.object();
        policies.matching(names)
                .forEach(policy -> json.set(policy.name(), policy.stored().node()));
        return new TreeReply(json);
    }

    public synchronized void delete(String name) {
        require(name);
        List<String> users = users(name).stream().map(Index::name).toList();
        if (!users.isEmpty()) {
            throw RequestException.illegalArgument(
                    "Cannot delete policy [" + name + "]. It is in use by one or more indices: " + users);
        }
        policies.remove(List.of(name));
    }

    public Reply explain(List<Index> indices) {
        ObjectNode json = TreeReply.object();
        ObjectNode explained = json.putObject("indices");
        for (Index index : indices) {
            ObjectNode entry =
                    explained.putObject(index.name()).put("index", index.name()).put("managed", isManaged(index));
            index.settings().get(SETTING).ifPresent(policy -> entry.put("policy", policy));
        }
        return new TreeReply(json);
    }

    static boolean isManaged(Index index) {
        return index.settings().get(SETTING).filter(name -> !name.isEmpty()).isPresent();
    }

    /** Gives the index its policy's retention, or none if it has no policy. */
    synchronized void enforce(Index index) {
        Duration retention = index.settings()
                .get(SETTING)
                .flatMap(policies::get)
                .map(Policy::retention)
                .orElse(null);
        platform.setRetention(index.namespace(), retention);
    }

    private List<Index> users(String policy) {
        return catalog.indices().stream()
                .filter(index ->
                        index.settings().get(SETTING).filter(policy::equals).isPresent())
                .toList();
    }

    private void require(String name) {
        if (policies.get(name).isEmpty()) {
            throw new RequestException(404, "resource_not_found_exception", "Lifecycle policy not found: " + name);
        }
    }

    private static Policy parse(String name, JsonValue stored) {
        JsonObject policy = stored.object().require("policy").object();
        policy.ignore("_meta");
        JsonObject phases = policy.require("phases").object();
        policy.finish();
        Duration retention = null;
        for (Map.Entry<String, JsonValue> entry : phases.rest().entrySet()) {
            if (!PHASES.contains(entry.getKey())) {
                throw RequestException.illegalArgument(
                        "Timeseries lifecycle does not support phase [" + entry.getKey() + "]");
            }
            JsonObject phase = entry.getValue().object();
            Duration age = TimeValue.parse(phase.text("min_age", "0ms"), "min_age");
            JsonObject actions = phase.require("actions").object();
            phase.finish();
            if (entry.getKey().equals("delete")) {
                retention = retention(age, actions);
            }
        }
        return new Policy(name, stored.object().require("version").longValue(), retention, stored);
    }

    /** Age counts from each log and not from a rollover, so an age of nothing would delete logs as they arrive. */
    private static @Nullable Duration retention(Duration age, JsonObject actions) {
        actions.refuse("wait_for_snapshot");
        boolean deletes = actions.get("delete").isPresent();
        actions.finish();
        if (deletes && !age.isPositive()) {
            throw RequestException.unsupported("a delete phase whose [min_age] is not above zero");
        }
        return deletes ? age : null;
    }
}
