package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** One entry of a mapping, at a full dotted path. */
public sealed interface Property permits FieldMapping, ObjectMapping, FieldAlias {
    String path();

    /** Its parameters as {@code _mapping} shows them, without an object's {@code properties}. Never changed. */
    ObjectNode definition();

    Placement placement();
}
