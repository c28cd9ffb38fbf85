package dev.logbridge.gateway.capnp;

import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.capnproto.ReaderOptions;
import org.capnproto.Serialize;

/**
 * A schema as {@code capnp compile -o-} writes it, which is itself a message. The offsets here are those of Cap'n
 * Proto's own {@code schema.capnp}, which never change.
 */
final class CompiledSchema {
    private static final int NODE_IS_STRUCT = 1;
    private static final int TYPE_IS_LIST = 14;
    private static final int TYPE_IS_ENUM = 15;
    private static final int TYPE_IS_STRUCT = 16;
    private static final long JSON_NAME = 0xfa5b1fd61c2e7c3dL;

    private final Map<Long, Struct> nodes = new LinkedHashMap<>();
    private final Map<Long, Type.Members> structs = new HashMap<>();

    CompiledSchema(byte[] request) throws IOException {
        // Defaults are read from this message for as long as the process runs, so reads must not count against a limit.
        var unlimited = new ReaderOptions(-1, ReaderOptions.DEFAULT_READER_OPTIONS.nestingLimit);
        for (Struct node : Serialize.read(ByteBuffer.wrap(request), unlimited)
                .getRoot(Struct.FACTORY)
                .list(0)) {
            nodes.put(node.bits(64, 0), node);
        }
    }

    /** @param name such as {@code Query} or {@code Outer.Inner}, with {@code file.capnp:} in front if need be */
    Type.Members struct(String name) {
        List<Struct> all = nodes.values().stream()
                .filter(node -> node.bits(16, 6) == NODE_IS_STRUCT && node.bits(1, 224) == 0)
                .toList();
        List<Struct> named = all.stream()
                .filter(node -> ("/" + node.text(0)).endsWith((name.contains(":") ? "/" : ":") + name))
                .toList();
        if (named.size() != 1) {
            throw new IllegalArgumentException("it has %s struct [%s], among %s"
                    .formatted(
                            named.isEmpty() ? "no" : "more than one",
                            name,
                            all.stream().map(node -> node.text(0)).sorted().toList()));
        }
        return members(named.getFirst().bits(64, 0));
    }

    private Type.Members members(long id) {
        Type.Members known = structs.get(id);
        if (known != null) {
            return known;
        }
        Struct node = node(id);
        var members = new Type.Members((int) node.bits(32, 8));
        structs.put(id, members);
        var inWrittenOrder = new TreeMap<Long, Struct>();
        node.list(3).forEach(field -> inWrittenOrder.put(field.bits(16, 0), field));
        inWrittenOrder.values().forEach(field -> members.fields.add(field(field, node.text(0))));
        return members;
    }

    private Type.Field field(Struct field, String owner) {
        boolean isGroup = field.bits(16, 4) == 1;
        Type type = isGroup ? members(field.bits(64, 2)) : type(field.struct(2), owner + "." + field.text(0));
        Struct defaults = field.struct(3);
        // A default's bits lie in the first free place after its own 16-bit tag.
        long defaultBits = type.width() == 0 ? 0 : defaults.bits(type.width(), Math.max(1, 16 / type.width()));
        return new Type.Field(
                new SerializedString(jsonName(field)),
                type,
                (int) field.bits(16, 1) ^ Type.Field.NO_TAG,
                isGroup,
                (int) field.bits(32, 1),
                defaultBits,
                defaults);
    }

    private Type type(Struct type, String field) {
        int kind = (int) type.bits(16, 0);
        return switch (kind) {
            case TYPE_IS_LIST -> new Type.ListOf(type(type.struct(0), field));
            case TYPE_IS_ENUM -> {
                var names = new ArrayList<String>();
                node(type.bits(64, 1)).list(3).forEach(value -> names.add(jsonName(value)));
                yield new Type.Enumeration(names);
            }
            case TYPE_IS_STRUCT -> members(type.bits(64, 1));
            default -> {
                if (kind >= Type.Plain.values().length) {
                    throw new IllegalArgumentException("[" + field + "] is an interface, an AnyPointer or a generic"
                            + " parameter, which Logbridge does not support");
                }
                yield Type.Plain.values()[kind];
            }
        };
    }

    /** The name of a field or of an enum's value, unless the standard {@code $Json.name} gives another. */
    private static String jsonName(Struct named) {
        for (Struct annotation : named.list(1)) {
            if (annotation.bits(64, 0) == JSON_NAME) {
                return annotation.struct(0).text(0);
            }
        }
        return named.text(0);
    }

    private Struct node(long id) {
        return Optional.ofNullable(nodes.get(id))
                .orElseThrow(() -> new IllegalArgumentException("it lacks the type @0x" + Long.toHexString(id)));
    }
}
