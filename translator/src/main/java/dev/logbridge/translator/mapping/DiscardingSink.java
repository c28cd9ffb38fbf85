package dev.logbridge.translator.mapping;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.write.Analysis;
import dev.logbridge.platform.write.FieldSink;

/** Takes the values of a log that is only being checked. */
enum DiscardingSink implements FieldSink {
    INSTANCE;

    @Override
    public void addString(String field, char[] chars, int offset, int length) {}

    @Override
    public void addText(String field, char[] chars, int offset, int length, Analysis analysis) {}

    @Override
    public void addLong(String field, FieldType type, long value) {}

    @Override
    public void addDouble(String field, double value) {}

    @Override
    public void addFloat(String field, float value) {}

    @Override
    public void addBoolean(String field, boolean value) {}

    @Override
    public void addAddress(String field, Value.Address value) {}

    @Override
    public void beginElement(String path) {}

    @Override
    public void endElement() {}
}
