package dev.logbridge.platform.write;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;

/**
 * Takes the values of one log. Adding to a field again gives it several values. Arrays are copied at once, so they may
 * be a parser's own buffers. Passing the same {@code String} instance for a field each time is fastest.
 */
public interface FieldSink {
    void addString(String field, char[] chars, int offset, int length);

    default void addString(String field, String value) {
        addString(field, value.toCharArray(), 0, value.length());
    }

    /** Text that repeats within a batch is analysed once. A field must always be given the same analysis. */
    void addText(String field, char[] chars, int offset, int length, Analysis analysis);

    /** For {@code LONG}, {@code TIME}, {@code TIME_NANOS} and {@code POINT}. */
    void addLong(String field, FieldType type, long value);

    void addDouble(String field, double value);

    void addFloat(String field, float value);

    void addBoolean(String field, boolean value);

    void addAddress(String field, Value.Address value);

    /** Until the matching {@link #endElement}, values belong to a new element at this full path, and not to the log. */
    void beginElement(String path);

    void endElement();
}
