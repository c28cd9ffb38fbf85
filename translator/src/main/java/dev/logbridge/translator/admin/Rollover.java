package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.platform.NamespaceStats;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.CatalogEdit;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Points an alias or a data stream at a new index. */
public final class Rollover {
    private static final Pattern NUMBERED = Pattern.compile("(.*-)(\\d{1,18})(>?)");
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([kmgtp]?)b?");

    private final Platform platform;
    private final IndexCatalog catalog;
    private final IndexCreator creator;
    private final Clock clock;

    public Rollover(Platform platform, IndexCatalog catalog, IndexCreator creator, Clock clock) {
        this.platform = platform;
        this.catalog = catalog;
        this.creator = creator;
        this.clock = clock;
    }

    /** Serialised, so that two calls that meet one condition roll over once. */
    public synchronized Reply roll(String target, Optional<String> requestedName, JsonValue json, boolean dryRun) {
        JsonObject body = json.object();
        IndexDefinition definition = IndexDefinition.parse(body);
        Optional<DataStream> stream = catalog.dataStream(target);
        if (stream.isPresent()
                && (requestedName.isPresent() || !definition.toJson(false).isEmpty())) {
            throw RequestException.illegalArgument(
                    "a new index name, aliases, mappings, and index settings may not be specified when rolling over a data stream");
        }
        Index old = writeIndex(target);
        ObjectNode conditions = body.get("conditions")
                .map(given -> evaluate(given.object(), old))
                .orElseGet(TreeReply::object);
        body.finish();
        String provided = stream.map(current -> IndexCreator.backingIndex(target, current.generation() + 1))
                .or(() -> requestedName)
                .orElseGet(() -> nextName(old));
        String name = catalog.resolveDateMath(provided);
        old.require(Right.ADMIN);
        creator.authorize(stream.isPresent() ? target : name, definition);
        IndexNames.validateIndex(name);
        if (catalog.exists(name)) {
            throw new RequestException(400, "resource_already_exists_exception", "index [" + name + "] already exists")
                    .with("index", name);
        }
        boolean rolls =
                !dryRun && (conditions.isEmpty() || conditions.valueStream().anyMatch(JsonNode::booleanValue));
        if (rolls) {
            creator.change(edit -> stream.isPresent()
                    ? creator.addBackingIndex(
                            edit, target, stream.get().indices(), stream.get().generation() + 1)
                    : moveAlias(edit, target, old, creator.addIndex(edit, name, provided, definition)));
        }
        return new TreeReply(TreeReply.object()
                .put("acknowledged", rolls)
                .put("shards_acknowledged", rolls)
                .put("old_index", old.name())
                .put("new_index", name)
                .put("rolled_over", rolls)
                .put("dry_run", dryRun)
                .set("conditions", conditions));
    }

    private Index writeIndex(String target) {
        if (catalog.index(target).isPresent()) {
            throw RequestException.illegalArgument(
                    "rollover target is a [concrete index] but one of [alias,data_stream] was expected");
        }
        return catalog.writeIndex(target)
                .orElseThrow(() -> RequestException.illegalArgument("rollover target [" + target + "] does not exist"));
    }

    /** An alias that names its write index stays on the old one for reading. Any other alias moves. */
    private static String moveAlias(CatalogEdit edit, String name, Index from, String to) {
        Alias alias = Objects.requireNonNull(from.aliases().get(name));
        if (Boolean.TRUE.equals(alias.writeIndex())) {
            edit.putAlias(from.name(), AliasJson.renamed(alias, name, false));
        } else {
            edit.removeAlias(from.name(), name);
        }
        edit.putAlias(to, alias);
        return to;
    }

    private static String nextName(Index old) {
        Matcher numbered =
                NUMBERED.matcher(old.settings().get("index.provided_name").orElse(old.name()));
        if (!numbered.matches()) {
            throw RequestException.illegalArgument(
                    "index name [" + old.name() + "] does not match pattern '^.*-\\d+$'");
        }
        return String.format(
                Locale.ROOT, "%s%06d%s", numbered.group(1), Long.parseLong(numbered.group(2)) + 1, numbered.group(3));
    }

    private ObjectNode evaluate(JsonObject conditions, Index index) {
        NamespaceStats stats = new IndexStatistics(platform, List.of(index)).total();
        long age = clock.millis() - SettingRules.creationDate(index.settings());
        ObjectNode met = TreeReply.object();
        conditions
                .rest()
                .forEach((name, limit) -> met.put(
                        "[" + name + ": " + limit.text() + "]",
                        switch (name) {
                            case "max_age" ->
                                age >= TimeValue.parse(limit.text(), name).toMillis();
                            case "max_docs" -> stats.logs() >= limit.longValue();
                            case "max_size", "max_primary_shard_size" ->
                                stats.logs() > 0 && stats.bytes() >= bytes(limit);
                            default -> throw limit.invalid("unknown condition [" + name + "]");
                        }));
        return met;
    }

    private static double bytes(JsonValue size) {
        Matcher parts = SIZE.matcher(size.text().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw size.invalid("expected a size in bytes but found [" + size.text() + "]");
        }
        int power = parts.group(2).isEmpty() ? 0 : "kmgtp".indexOf(parts.group(2)) + 1;
        return Double.parseDouble(parts.group(1)) * Math.pow(1024, power);
    }
}
