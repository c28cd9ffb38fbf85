package dev.logbridge.translator.aggregation.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The results of one level. */
public record Results(List<Named> list) implements Reply {
    public static final Results NONE = new Results(List.of());

    /** @param meta JSON to echo */
    public record Named(String name, @Nullable String meta, Result result) {}

    public Results {
        list = List.copyOf(list);
    }

    public Optional<Result> get(String name) {
        for (Named named : list) {
            if (named.name().equals(name)) {
                return Optional.of(named.result());
            }
        }
        return Optional.empty();
    }

    public Results with(Named added) {
        var extended = new ArrayList<>(list);
        extended.add(added);
        return new Results(extended);
    }

    public Results replace(String name, Result result) {
        return new Results(list.stream()
                .map(named -> named.name().equals(name) ? new Named(name, named.meta(), result) : named)
                .toList());
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        writeFields(json, style);
        json.writeEndObject();
    }

    void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
        for (Named named : list) {
            json.writeObjectFieldStart(style.typedKeys() ? named.result().type() + "#" + named.name() : named.name());
            if (named.meta() != null) {
                json.writeFieldName("meta");
                json.writeRawValue(named.meta());
            }
            named.result().writeFields(json, style);
            json.writeEndObject();
        }
    }
}
