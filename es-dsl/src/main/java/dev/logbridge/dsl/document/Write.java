package dev.logbridge.dsl.document;

import dev.logbridge.dsl.RequestException;

/** One item of a bulk request, or a single write. */
public sealed interface Write {
    WriteAction action();

    /** Stores a slice of the request's own bytes. */
    record Put(WriteAction action, byte[] bytes, int offset, int length) implements Write {
        public static Put of(WriteAction action, byte[] source) {
            return new Put(action, source, 0, source.length);
        }
    }

    record Update(WriteAction action, DocumentUpdate update) implements Write {}

    record Delete(WriteAction action) implements Write {}

    /** An item that could not be read. It keeps its place, because shippers match replies by position. */
    record Unreadable(WriteAction action, RequestException failure) implements Write {}
}
