package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.translator.index.Alias;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An alias's options, as requests and replies spell them. */
final class AliasJson {
    private AliasJson() {}

    /** Reads the options and refuses any key that is still unread. */
    static Alias parse(String name, JsonObject options) {
        Optional<String> routing = options.get("routing").map(JsonValue::text);
        var alias = new Alias(
                name,
                options.get("filter")
                        .filter(filter -> !filter.isObject() || !filter.node().isEmpty())
                        .map(filter -> checkedFilter(name, filter))
                        .orElse(null),
                routing(options, "index_routing", "indexRouting")
                        .or(() -> routing)
                        .orElse(null),
                routing(options, "search_routing", "searchRouting")
                        .or(() -> routing)
                        .orElse(null),
                options.get("is_write_index").map(JsonValue::bool).orElse(null),
                options.get("is_hidden").map(JsonValue::bool).orElse(null));
        options.finish();
        String indexRouting = alias.indexRouting();
        if (indexRouting != null && indexRouting.contains(",")) {
            throw RequestException.illegalArgument(
                    "alias [" + name + "] has several index routing values associated with it");
        }
        return alias;
    }

    static Alias renamed(Alias alias, String name, @Nullable Boolean writeIndex) {
        return new Alias(name, alias.filter(), alias.indexRouting(), alias.searchRouting(), writeIndex, alias.hidden());
    }

    static ObjectNode toJson(Collection<Alias> aliases) {
        ObjectNode all = TreeReply.object();
        for (Alias alias : aliases) {
            ObjectNode json = all.putObject(alias.name());
            Optional.ofNullable(alias.filter())
                    .ifPresent(
                            filter -> json.set("filter", TreeReply.parse(filter).node()));
            Optional.ofNullable(alias.indexRouting()).ifPresent(routing -> json.put("index_routing", routing));
            Optional.ofNullable(alias.searchRouting()).ifPresent(routing -> json.put("search_routing", routing));
            Optional.ofNullable(alias.writeIndex()).ifPresent(flag -> json.put("is_write_index", flag));
            Optional.ofNullable(alias.hidden()).ifPresent(flag -> json.put("is_hidden", flag));
        }
        return all;
    }

    private static Optional<String> routing(JsonObject options, String key, String oldKey) {
        return options.get(key).or(() -> options.get(oldKey)).map(JsonValue::text);
    }

    private static String checkedFilter(String name, JsonValue filter) {
        try {
            QueryParser.parse(filter);
            return filter.json();
        } catch (RequestException e) {
            throw RequestException.illegalArgument("failed to parse filter for alias [" + name + "]")
                    .causedBy(e);
        }
    }
}
