package dev.logbridge.translator.mapping;

import org.jspecify.annotations.Nullable;

/**
 * Where a property sits and how it came to be.
 *
 * @param nestedPath the nearest nested object above it
 * @param inferred its type was guessed from a value, with no declaration or template
 * @param stray it exists only because a log had an object where the mapping has a field, or the reverse, so a mapping
 *     document has no place for it
 */
public record Placement(@Nullable String nestedPath, boolean inferred, boolean stray) {
    public static final Placement DECLARED = new Placement(null, false, false);

    Placement within(String nestedObject) {
        return new Placement(nestedObject, inferred, stray);
    }
}
