package dev.logbridge.gateway.dialect;

import dev.logbridge.platform.Metadata;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The type names that indices and templates were given. An index goes by its uuid, which is never used twice. */
final class TypeNames {
    private static final String OF_INDEX = "index-document-type";
    private static final String OF_TEMPLATE = "template-document-type";

    private final Metadata metadata;
    private final IndexCatalog catalog;

    TypeNames(Metadata metadata, IndexCatalog catalog) {
        this.metadata = metadata;
        this.catalog = catalog;
    }

    boolean anyIndexIsTyped() {
        return !metadata.list(OF_INDEX).isEmpty();
    }

    boolean exists(String name) {
        return catalog.exists(name);
    }

    /** Of an index, or of the first index behind an alias. */
    Optional<String> ofIndex(String name) {
        return catalog.index(name)
                .or(() -> catalog.aliased(name).stream().findFirst())
                .flatMap(index -> metadata.get(OF_INDEX, index.uuid()));
    }

    Optional<String> ofTemplate(String name) {
        return metadata.get(OF_TEMPLATE, name);
    }

    /** An index keeps the first name that it is given. */
    void nameIndices(String expression, String type) {
        if (!type.equals(TypedPath.DEFAULT_TYPE)) {
            apply(catalog.indices(expression, IndexOptions.LENIENT).stream()
                    .map(Index::uuid)
                    .filter(uuid -> metadata.get(OF_INDEX, uuid).isEmpty())
                    .map(uuid -> new Metadata.Change(OF_INDEX, uuid, type))
                    .toList());
        }
    }

    void nameTemplate(String name, @Nullable String type) {
        if (!Objects.equals(ofTemplate(name).orElse(null), type)) {
            metadata.apply(List.of(new Metadata.Change(OF_TEMPLATE, name, type)));
        }
    }

    void forgetDeletedIndices() {
        var gone = new HashSet<>(metadata.list(OF_INDEX).keySet());
        Clearance.UNRESTRICTED.run(catalog::indices).forEach(index -> gone.remove(index.uuid()));
        apply(gone.stream()
                .map(uuid -> new Metadata.Change(OF_INDEX, uuid, null))
                .toList());
    }

    private void apply(List<Metadata.Change> changes) {
        if (!changes.isEmpty()) {
            metadata.apply(changes);
        }
    }
}
