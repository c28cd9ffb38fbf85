package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonToken;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.write.Source;
import dev.logbridge.translator.mapping.SourcePath.Copy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Finds what each path of a log is mapped as, and notes it on the path. A path with no mapping may grow one. */
final class PathBinder {
    final SourcePath root = SourcePath.root();

    private final LiveMapping live;
    private final boolean rehearsal;
    private @Nullable DynamicFields dynamicFields;
    private @Nullable Source source;
    private boolean rehearsed;

    PathBinder(LiveMapping live) {
        this(live, false, null);
    }

    private PathBinder(LiveMapping live, boolean rehearsal, @Nullable DynamicFields dynamicFields) {
        this.live = live;
        this.rehearsal = rehearsal;
        this.dynamicFields = dynamicFields;
    }

    /** Names the log whose paths follow. */
    void begin(Source log) {
        source = log;
        rehearsed = rehearsal;
    }

    DynamicFields dynamicFields() {
        if (dynamicFields == null) {
            dynamicFields = new DynamicFields(live.current());
        }
        return dynamicFields;
    }

    /** The writer of a field whose values are objects or arrays. */
    @Nullable
    ValueWriter writerOfWholeObjects(SourcePath path) {
        ValueWriter writer = path.writer != null ? path.writer : mappedWriter(path);
        return writer == null
                ? null
                : switch (writer.field().kind()) {
                    case GEO_POINT, FLATTENED, OPAQUE -> writer;
                    default -> null;
                };
    }

    @Nullable
    ObjectMapping objectAt(SourcePath path) {
        if (path.object == null) {
            if (live.current().object(path.name).isEmpty()) {
                grow(path, JsonToken.START_OBJECT, "");
            }
            path.object = live.current().object(path.name).orElse(null);
        }
        return path.object;
    }

    @Nullable
    ValueWriter writerFor(SourcePath path, JsonToken token, String text) {
        boolean unread = live.current()
                .object(path.name)
                .filter(object -> !object.enabled())
                .isPresent();
        if (mappedWriter(path) == null && !unread) {
            grow(path, token, text);
        }
        ValueWriter writer = mappedWriter(path);
        path.unread = writer == null && token != JsonToken.VALUE_NULL;
        return writer;
    }

    private @Nullable ValueWriter mappedWriter(SourcePath path) {
        Mapping mapping = live.current();
        Property leaf = path.writer == null ? mapping.leaf(path.name).orElse(null) : null;
        if (leaf instanceof FieldAlias) {
            throw MappingErrors.parsing("failed to parse")
                    .causedBy(RequestException.illegalArgument("Cannot write to a field alias [" + path.name + "]."));
        }
        if (leaf instanceof FieldMapping field) {
            path.writer = new ValueWriter(field, mapping);
            path.copies = copies(path, field, mapping);
        }
        return path.writer;
    }

    private List<Copy> copies(SourcePath path, FieldMapping field, Mapping mapping) {
        var copies = new LinkedHashSet<Copy>();
        field.copyTo()
                .forEach(target -> copies.add(new Copy(
                        root.child(target), mapping.nestedPathOf(target).orElse(""))));
        boolean included = true;
        for (String scope = field.nestedPath().orElse(""); included && !scope.isEmpty(); ) {
            ObjectMapping nested = mapping.object(scope).orElseThrow();
            scope = mapping.nestedPathOf(scope).orElse("");
            included = nested.includeInParent();
            if (included) {
                copies.add(new Copy(path, scope));
            }
            if (nested.includeInRoot()) {
                copies.add(new Copy(path, ""));
            }
        }
        return List.copyOf(copies);
    }

    /** A log that is then refused must not leave fields behind, so it is first tried on a draft of the mapping. */
    private void grow(SourcePath path, JsonToken token, String text) {
        Mapping mapping = live.current();
        if (!dynamicFields().admits(mapping, path.name, token)) {
            return;
        }
        if (!rehearsed) {
            var draft = new LiveMapping(mapping.draft(), new ReentrantLock(), _ -> {});
            new LogIndexer(draft, new PathBinder(draft, true, dynamicFields()))
                    .index(Objects.requireNonNull(source), DiscardingSink.INSTANCE);
            rehearsed = true;
        }
        live.grow(current -> dynamicFields().additions(current, path.name, token, text));
    }
}
