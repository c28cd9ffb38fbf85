package dev.logbridge.gateway.capnp;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.StartupException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.capnproto.DecodeException;
import org.capnproto.MessageReader;
import org.capnproto.PrimitiveList;
import org.capnproto.ReaderOptions;
import org.capnproto.Serialize;
import org.capnproto.SerializePacked;

/** Writes messages of one struct as JSON objects. It is thread-safe. */
public final class CapnpDecoder {
    private static final int MAX_DEPTH = 64;

    /** Pointers can share their target, so a small message can stand for a huge one. */
    private static final int READS_PER_WORD = 4;

    /** Packing makes a run of 256 empty words two bytes, but real messages shrink far less. */
    private static final int MAX_PACKING = 128;

    private static final int MAX_WORDS = 8 << 20;

    /** Absent fields have their defaults written, which for a list of empty structs is much from nothing. */
    private static final int MAX_JSON_BYTES = 64 << 20;

    private final Type.Members root;
    private final boolean packed;

    private CapnpDecoder(Type.Members root, boolean packed) {
        this.root = root;
        this.packed = packed;
    }

    /** @param schema a {@code .capnp} file, for which the {@code capnp} tool is run, or else that tool's output */
    public static CapnpDecoder of(Path schema, String struct, boolean packed) {
        String failed = "Cannot use the Cap'n Proto schema " + schema + ": ";
        try {
            if (!Files.isRegularFile(schema)) {
                throw new StartupException(failed + "there is no such file");
            }
            byte[] compiled = schema.toString().endsWith(".capnp") ? compile(schema) : Files.readAllBytes(schema);
            return new CapnpDecoder(parse(compiled).struct(struct), packed);
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException(failed + e.getMessage(), e);
        }
    }

    private static CompiledSchema parse(byte[] compiled) throws IOException {
        try {
            return new CompiledSchema(compiled);
        } catch (RuntimeException e) {
            throw new IOException(
                    "it is not the output of `capnp compile -o-`, and its name does not end in .capnp", e);
        }
    }

    private static byte[] compile(Path schema) throws IOException {
        Path file = schema.toAbsolutePath();
        Process tool;
        try {
            tool = new ProcessBuilder("capnp", "compile", "-o-", "./" + file.getFileName())
                    .directory(file.resolveSibling(".").toFile())
                    .start();
        } catch (IOException e) {
            throw new IOException(
                    "the capnp tool is not installed. Install it, or run `capnp compile -o- SCHEMA > schema.bin`"
                            + " elsewhere and name that file",
                    e);
        }
        var errors = CompletableFuture.supplyAsync(
                () -> tool.errorReader().lines().collect(Collectors.joining("\n")), Thread::startVirtualThread);
        byte[] compiled = tool.getInputStream().readAllBytes();
        if (tool.onExit().join().exitValue() != 0) {
            throw new IOException(errors.join());
        }
        return compiled;
    }

    /** @throws IOException if the bytes are not exactly one sound message */
    public byte[] toJson(byte[] message) throws IOException {
        var bytes = new ByteArrayOutputStream(Math.min(message.length, 1 << 20) * 3);
        try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
            new JsonWriting(json, bytes).object(root, read(message));
        } catch (CharacterCodingException e) {
            throw new IOException("a text in it is not UTF-8", e);
        } catch (DecodeException e) {
            throw new IOException(e.getMessage(), e);
        } catch (RuntimeException e) {
            // The library leaves some bounds to the buffer's own checks.
            throw new IOException("it is cut short, or points outside itself", e);
        }
        return bytes.toByteArray();
    }

    private Struct read(byte[] message) throws IOException {
        long words = (long) message.length * (packed ? MAX_PACKING : 1) / Long.BYTES;
        var limits = new ReaderOptions(Math.min(1024 + words * READS_PER_WORD, MAX_WORDS), MAX_DEPTH);
        var input = ByteBuffer.wrap(message);
        MessageReader reader =
                packed ? SerializePacked.read(new PackedInput(input), limits) : Serialize.read(input, limits);
        if (input.hasRemaining()) {
            throw new IOException("there are bytes after its end; a record holds one message");
        }
        return reader.getRoot(Struct.FACTORY);
    }

    private record JsonWriting(JsonGenerator json, ByteArrayOutputStream written) {
        void object(Type.Members members, Struct struct) throws IOException {
            json.writeStartObject();
            long tag = struct.bits(16, members.tagOffset);
            for (Type.Field field : members.fields) {
                if (field.tag() == Type.Field.NO_TAG || field.tag() == tag) {
                    field(field, struct);
                }
            }
            json.writeEndObject();
        }

        private void field(Type.Field field, Struct struct) throws IOException {
            Type type = field.type();
            if (field.isGroup() && type instanceof Type.Members group) {
                json.writeFieldName(field.name());
                object(group, struct);
            } else if (type == Type.Plain.VOID) {
                // In a union its presence is the information, and null would not be searchable.
                if (field.tag() != Type.Field.NO_TAG) {
                    json.writeFieldName(field.name());
                    json.writeBoolean(true);
                }
            } else if (type.width() > 0) {
                json.writeFieldName(field.name());
                scalar(type, struct.bits(type.width(), field.offset()) ^ field.defaultBits());
            } else if (!struct.isNull(field.offset())) {
                json.writeFieldName(field.name());
                pointer(type, struct, field.offset());
            } else if (!field.defaults().isNull(0)
                    || field.tag() != Type.Field.NO_TAG && !(type instanceof Type.Members)) {
                json.writeFieldName(field.name());
                pointer(type, field.defaults(), 0);
            }
        }

        private void scalar(Type type, long bits) throws IOException {
            switch (type) {
                case Type.Enumeration(List<String> names) ->
                    json.writeString(bits < names.size() ? names.get((int) bits) : Long.toString(bits));
                case Type.Plain.BOOL -> json.writeBoolean(bits != 0);
                case Type.Plain.INT8 -> json.writeNumber((byte) bits);
                case Type.Plain.INT16 -> json.writeNumber((short) bits);
                case Type.Plain.INT32 -> json.writeNumber((int) bits);
                case Type.Plain.UINT64 -> json.writeNumber(Long.toUnsignedString(bits));
                case Type.Plain.FLOAT32 -> json.writeNumber(Float.intBitsToFloat((int) bits));
                case Type.Plain.FLOAT64 -> json.writeNumber(Double.longBitsToDouble(bits));
                default -> json.writeNumber(bits);
            }
        }

        private void pointer(Type type, Struct holder, int at) throws IOException {
            switch (type) {
                case Type.Members members -> object(members, holder.struct(at));
                case Type.ListOf(Type element) -> {
                    json.writeStartArray();
                    elements(element, holder, at);
                    json.writeEndArray();
                }
                case Type.Plain.DATA -> json.writeBinary(holder.data(at));
                default -> json.writeString(holder.strictText(at));
            }
        }

        private void elements(Type type, Struct holder, int at) throws IOException {
            if (type == Type.Plain.BOOL) {
                PrimitiveList.Boolean.Reader bits = holder.bitList(at);
                for (int i = 0; i < bits.size(); i++) {
                    json.writeBoolean(bits.get(i));
                    checkSize();
                }
                return;
            }
            for (Struct element : holder.list(at)) {
                if (type instanceof Type.Members members) {
                    object(members, element);
                } else if (type == Type.Plain.VOID) {
                    json.writeNull();
                } else if (!element.holds(type.width())) {
                    throw new IOException("a list has elements of another type than the schema's");
                } else if (type.width() > 0) {
                    scalar(type, element.bits(type.width(), 0));
                } else {
                    pointer(type, element, 0);
                }
                checkSize();
            }
        }

        private void checkSize() throws IOException {
            if (written.size() > MAX_JSON_BYTES) {
                throw new IOException("as JSON it has more than " + MAX_JSON_BYTES + " bytes");
            }
        }
    }
}
