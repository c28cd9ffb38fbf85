package dev.logbridge.gateway.capnp;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.capnproto.Data;
import org.capnproto.PrimitiveList;
import org.capnproto.SegmentBuilder;
import org.capnproto.SegmentReader;
import org.capnproto.StructBuilder;
import org.capnproto.StructFactory;
import org.capnproto.StructList;
import org.capnproto.StructReader;
import org.capnproto.StructSize;
import org.capnproto.Text;

/** Any struct of a message, read by offsets. The library's generated classes do the same with constants. */
final class Struct extends StructReader {
    private static final class Factory extends StructFactory<StructBuilder, Struct> {
        @Override
        public Struct constructReader(
                SegmentReader segment, int data, int pointers, int dataSize, short pointerCount, int nestingLimit) {
            return new Struct(segment, data, pointers, dataSize, pointerCount, nestingLimit);
        }

        @Override
        public StructBuilder constructBuilder(
                SegmentBuilder segment, int data, int pointers, int dataSize, short pointerCount) {
            throw onlyRead();
        }

        @Override
        public StructSize structSize() {
            throw onlyRead();
        }

        @Override
        public Struct asReader(StructBuilder builder) {
            throw onlyRead();
        }

        private static UnsupportedOperationException onlyRead() {
            return new UnsupportedOperationException("messages are only read");
        }
    }

    static final StructFactory<StructBuilder, Struct> FACTORY = new Factory();
    private static final StructList.Factory<StructBuilder, Struct> LISTS = new StructList.Factory<>(FACTORY);

    private Struct(SegmentReader segment, int data, int pointers, int dataSize, short pointerCount, int nestingLimit) {
        super(segment, data, pointers, dataSize, pointerCount, nestingLimit);
    }

    /** The unsigned value at an offset, counted in widths. Past the end of the struct it is zero. */
    long bits(int width, int offset) {
        return switch (width) {
            case 1 -> _getBooleanField(offset) ? 1 : 0;
            case 8 -> Byte.toUnsignedLong(_getByteField(offset));
            case 16 -> Short.toUnsignedLong(_getShortField(offset));
            case 32 -> Integer.toUnsignedLong(_getIntField(offset));
            default -> _getLongField(offset);
        };
    }

    /** Whether, as an element of a list, this has room for a value of this width, or with 0 for a pointer. */
    boolean holds(int width) {
        return width == 0 ? pointerCount > 0 : dataSize >= width;
    }

    boolean isNull(int pointer) {
        return _pointerFieldIsNull(pointer);
    }

    Struct struct(int pointer) {
        return _getPointerField(FACTORY, pointer);
    }

    /** Any list but one of bits can be read as structs whose first field is the element. */
    StructList.Reader<Struct> list(int pointer) {
        return _getPointerField(LISTS, pointer);
    }

    PrimitiveList.Boolean.Reader bitList(int pointer) {
        return _getPointerField(PrimitiveList.Boolean.factory, pointer);
    }

    String text(int pointer) {
        return _getPointerField(Text.factory, pointer).toString();
    }

    String strictText(int pointer) throws CharacterCodingException {
        ByteBuffer bytes = _getPointerField(Text.factory, pointer).asByteBuffer();
        return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    }

    byte[] data(int pointer) {
        return _getPointerField(Data.factory, pointer).toArray();
    }
}
