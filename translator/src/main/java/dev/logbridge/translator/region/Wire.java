package dev.logbridge.translator.region;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes trees of records as JSON arrays, and reads them back. A member of a sealed interface starts with its name, and
 * only the interface's own members are looked for, so a message can never name a class.
 */
final class Wire {
    private static final int MAX_DEPTH = 5000;
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(
                    StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();
    private static final Map<Class<?>, Shape> SHAPES = new ConcurrentHashMap<>();
    private static final Map<Class<?>, Map<String, Class<?>>> MEMBERS = new ConcurrentHashMap<>();

    private record Shape(Constructor<?> constructor, List<Method> accessors, List<Type> types) {}

    private Wire() {}

    /** @param replace is asked of every node but those of a replacement, and gives the node itself to keep it */
    static <T> byte[] write(T value, Class<T> type, UnaryOperator<Object> replace) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            write(json, value, type, replace);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot write a " + type.getSimpleName(), e);
        }
        return bytes.toByteArray();
    }

    static <T> T read(byte[] bytes, Class<T> type) throws IOException {
        try (JsonParser json = JSON.createParser(bytes)) {
            json.nextToken();
            return Objects.requireNonNull(type.cast(read(json, type)));
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new IOException("a malformed message, or one from another version of Logbridge", e);
        }
    }

    private static void write(JsonGenerator json, @Nullable Object given, Type type, UnaryOperator<Object> replace)
            throws IOException, ReflectiveOperationException {
        Object value = given == null ? null : replace.apply(given);
        UnaryOperator<Object> inner = value == given ? replace : UnaryOperator.identity();
        boolean tagged = value != null && type instanceof Class<?> declared && declared.isInterface();
        switch (value) {
            case null -> json.writeNull();
            case Enum<?> constant when !tagged -> json.writeString(constant.name());
            case Double number -> json.writeString(number.toString());
            case String _, Number _, Boolean _, byte[] _ -> json.writeObject(value);
            default -> {
                json.writeStartArray();
                if (tagged) {
                    json.writeString(
                            (value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass())
                                    .getSimpleName());
                }
                writeParts(json, value, type, inner);
                json.writeEndArray();
            }
        }
    }

    private static void writeParts(JsonGenerator json, Object value, Type type, UnaryOperator<Object> replace)
            throws IOException, ReflectiveOperationException {
        switch (value) {
            case Enum<?> constant -> json.writeString(constant.name());
            case Collection<?> elements -> {
                for (Object element : elements) {
                    write(json, element, argument(type, 0), replace);
                }
            }
            case Map<?, ?> map -> {
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    write(json, entry.getKey(), argument(type, 0), replace);
                    write(json, entry.getValue(), argument(type, 1), replace);
                }
            }
            default -> {
                Shape shape = shape(value.getClass());
                for (int i = 0; i < shape.types().size(); i++) {
                    write(
                            json,
                            shape.accessors().get(i).invoke(value),
                            shape.types().get(i),
                            replace);
                }
            }
        }
    }

    /** Starts at the value's first token, and ends at its last. */
    private static @Nullable Object read(JsonParser json, Type type) throws IOException, ReflectiveOperationException {
        if (json.hasToken(JsonToken.VALUE_NULL)) {
            return null;
        }
        if (type instanceof Class<?> plain && !plain.isRecord() && !plain.isInterface()) {
            return scalar(json, plain);
        }
        expect(json.currentToken(), JsonToken.START_ARRAY);
        if (type instanceof ParameterizedType generic) {
            return container(json, generic);
        }
        Class<?> actual = (Class<?>) type;
        if (actual.isInterface()) {
            actual = Objects.requireNonNull(
                    MEMBERS.computeIfAbsent(actual, Wire::members).get(json.nextTextValue()));
        }
        Object value;
        if (actual.isEnum()) {
            json.nextToken();
            value = scalar(json, actual);
        } else {
            Shape shape = shape(actual);
            @Nullable Object[] parts = new Object[shape.types().size()];
            for (int i = 0; i < parts.length; i++) {
                json.nextToken();
                parts[i] = read(json, shape.types().get(i));
            }
            value = shape.constructor().newInstance(parts);
        }
        expect(json.nextToken(), JsonToken.END_ARRAY);
        return value;
    }

    private static Object container(JsonParser json, ParameterizedType type)
            throws IOException, ReflectiveOperationException {
        boolean isMap = type.getRawType() == Map.class;
        var parts = new ArrayList<Object>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            parts.add(Objects.requireNonNull(read(json, argument(type, isMap ? parts.size() % 2 : 0))));
        }
        if (isMap) {
            return IntStream.range(0, parts.size() / 2)
                    .boxed()
                    .collect(Collectors.toMap(i -> parts.get(2 * i), i -> parts.get(2 * i + 1)));
        }
        return type.getRawType() == Set.class ? Set.copyOf(parts) : parts;
    }

    private static Object scalar(JsonParser json, Class<?> type) throws IOException {
        if (!json.currentToken().isScalarValue()) {
            throw new IllegalArgumentException("expected a " + type.getSimpleName());
        }
        String text = json.getText();
        return switch (type.getSimpleName()) {
            case "String" -> text;
            case "long", "Long" -> json.getLongValue();
            case "int", "Integer" -> json.getIntValue();
            case "double", "Double" -> Double.valueOf(text);
            case "boolean", "Boolean" -> json.getBooleanValue();
            case "byte[]" -> json.getBinaryValue();
            default ->
                Stream.of(type.getEnumConstants())
                        .filter(constant -> ((Enum<?>) constant).name().equals(text))
                        .findFirst()
                        .orElseThrow();
        };
    }

    private static void expect(@Nullable JsonToken found, JsonToken wanted) {
        if (found != wanted) {
            throw new IllegalArgumentException("expected " + wanted + " but found " + found);
        }
    }

    private static Type argument(Type type, int index) {
        return ((ParameterizedType) type).getActualTypeArguments()[index];
    }

    private static Map<String, Class<?>> members(Class<?> sealed) {
        var members = new HashMap<String, Class<?>>();
        for (Class<?> member : sealed.getPermittedSubclasses()) {
            members.putAll(member.isInterface() ? members(member) : Map.of(member.getSimpleName(), member));
        }
        return members;
    }

    private static Shape shape(Class<?> record) {
        return SHAPES.computeIfAbsent(record, _ -> {
            List<RecordComponent> components = List.of(record.getRecordComponents());
            try {
                return new Shape(
                        record.getDeclaredConstructor(components.stream()
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new)),
                        components.stream().map(RecordComponent::getAccessor).toList(),
                        components.stream().map(RecordComponent::getGenericType).toList());
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
