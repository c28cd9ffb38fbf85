package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place in the logs, and what the mapping has there. These form a tree that one indexer builds as it reads. */
final class SourcePath {
    /** Every field holds its whole path, so long keys above many fields would otherwise multiply. */
    private static final int MAX_LENGTH = 4096;

    final String name;
    /** The key that leads here, in the form that the parser compares with its bytes. Null unless it is ASCII. */
    final @Nullable SerializedString key;
    /** The parents that a key with dots in it implies. */
    final List<SourcePath> implied;

    @Nullable
    ValueWriter writer;

    @Nullable
    ObjectMapping object;

    List<Copy> copies = List.of();
    /** The mapping has no field here and takes no new ones. */
    boolean unread;
    /** The object in which this key last stood. */
    long lastObject;
    /** The key that came first in this object last time. Logs mostly repeat their order. */
    @Nullable
    SourcePath firstChild;
    /** The key that followed this one last time. */
    @Nullable
    SourcePath nextSibling;

    private final Map<String, SourcePath> children = new HashMap<>();

    /** @param scope the nested path whose element takes the copy, or empty for the log */
    record Copy(SourcePath target, String scope) {}

    private SourcePath(String name, String key, List<SourcePath> implied) {
        this.name = name;
        this.key = key.chars().allMatch(c -> c < 128) ? new SerializedString(key) : null;
        this.implied = implied;
    }

    static SourcePath root() {
        return new SourcePath("", "", List.of());
    }

    static String checkLength(String path) {
        if (path.length() > MAX_LENGTH) {
            throw RequestException.illegalArgument("Field name [" + path.substring(0, 100)
                    + "...] is longer than the limit of [" + MAX_LENGTH + "] characters");
        }
        return path;
    }

    SourcePath child(String childKey) {
        SourcePath child = children.get(childKey);
        return child != null ? child : newChild(childKey);
    }

    private SourcePath newChild(String childKey) {
        if (name.isEmpty() && !childKey.equals("_tier") && MetaFields.named(childKey) != null) {
            throw MappingErrors.parsing("Field [" + childKey + "] is a metadata field and cannot be added inside a"
                    + " document. Use the index API request parameters.");
        }
        String[] parts = childKey.split("\\.");
        // Dots at the end of a key are dropped, as Elasticsearch drops them.
        String childName = (name.isEmpty() ? "" : name + ".") + String.join(".", parts);
        if (childName.chars().filter(c -> c == '.').count() >= Json.MAX_DEPTH) {
            throw RequestException.illegalArgument("Limit of mapping depth [" + Json.MAX_DEPTH + "] has been exceeded");
        }
        checkLength(childName);
        if (parts.length == 0 || Arrays.stream(parts).anyMatch(String::isBlank)) {
            throw MappingErrors.parsing("failed to parse")
                    .causedBy(RequestException.illegalArgument(
                            "field name cannot be empty or have an empty part: [" + childKey + "]"));
        }
        var parents = new ArrayList<SourcePath>();
        for (int i = 0; i < parts.length - 1; i++) {
            parents.add((parents.isEmpty() ? this : parents.getLast()).child(parts[i]));
        }
        var child = new SourcePath(childName, childKey, List.copyOf(parents));
        children.put(childKey, child);
        return child;
    }

    /** The path of a key that differs from the one expected, which is then expected in its place. */
    SourcePath childAfter(@Nullable SourcePath previous, String childKey) {
        SourcePath child = child(childKey);
        if (previous == null) {
            firstChild = child;
        } else {
            previous.nextSibling = child;
        }
        return child;
    }
}
