package dev.logbridge.gateway.capnp;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.ArrayList;
import java.util.List;

/** The type of a field or of a list's elements. */
sealed interface Type {
    /** The kinds that need no further description, in the order of their numbers in a compiled schema. */
    enum Plain implements Type {
        VOID(0),
        BOOL(1),
        INT8(8),
        INT16(16),
        INT32(32),
        INT64(64),
        UINT8(8),
        UINT16(16),
        UINT32(32),
        UINT64(64),
        FLOAT32(32),
        FLOAT64(64),
        TEXT(0),
        DATA(0);

        private final int width;

        Plain(int width) {
            this.width = width;
        }

        @Override
        public int width() {
            return width;
        }
    }

    record Enumeration(List<String> names) implements Type {
        @Override
        public int width() {
            return 16;
        }
    }

    record ListOf(Type element) implements Type {}

    /**
     * A struct, or a group within one. The fields are added after it is made, because they may refer back to it.
     */
    final class Members implements Type {
        final List<Field> fields = new ArrayList<>();

        /** Where the struct says which member of its union is set, in units of 16 bits. */
        final int tagOffset;

        Members(int tagOffset) {
            this.tagOffset = tagOffset;
        }
    }

    /**
     * @param tag its number in the union, or {@link #NO_TAG}
     * @param defaultBits what the stored bits are XORed with
     * @param defaults holds the default of a pointer field as its first pointer
     */
    record Field(
            SerializedString name, Type type, int tag, boolean isGroup, int offset, long defaultBits, Struct defaults) {
        static final int NO_TAG = 0xffff;
    }

    /** The bits that a value takes in a struct's data, or 0 if it is not kept there. */
    default int width() {
        return 0;
    }
}
