package dev.logbridge.gateway.server;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.LenientJson;
import dev.logbridge.gateway.http.Request;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** How a caller wants JSON laid out. It is applied to finished bytes, so it reaches into stored sources too. */
public record Presentation(boolean pretty, boolean yaml, PathFilter filter) {
    static final Presentation PLAIN = new Presentation(false, false, PathFilter.NONE);

    private static final JsonFactory JSON = LenientJson.MAPPER.getFactory();

    public static Presentation of(Map<String, String> params) {
        // Replies have no stack traces, and few have a readable form of their numbers. The values are still checked.
        Request.bool(params, "human", false);
        Request.bool(params, "error_trace", false);
        String format = params.getOrDefault("format", "json");
        if (format.equals("cbor") || format.equals("smile")) {
            throw RequestException.unsupported("the [" + format + "] format");
        }
        return new Presentation(
                Request.bool(params, "pretty", false),
                format.equals("yaml"),
                PathFilter.parse(params.getOrDefault("filter_path", "")));
    }

    /** A filter must not hide why a request failed. */
    public Presentation unfiltered() {
        return new Presentation(pretty, yaml, PathFilter.NONE);
    }

    private boolean changesNothing() {
        return !pretty && !yaml && filter.keepsEverything();
    }

    public byte[] apply(byte[] json) {
        if (changesNothing()) {
            return json;
        }
        var out = new Bytes(false);
        try {
            layOut(JSON.createParser(json), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    Bytes apply(Bytes compact) throws IOException {
        if (changesNothing()) {
            return compact;
        }
        var out = compact.another();
        layOut(JSON.createParser(compact.array(), 0, compact.size()), out);
        return out;
    }

    Pipe.Writer apply(Pipe.Writer compact) {
        if (changesNothing()) {
            return compact;
        }
        return out -> {
            try (var written = new Pipe(compact)) {
                layOut(JSON.createParser(written), out);
            }
        };
    }

    private void layOut(JsonParser compact, OutputStream target) throws IOException {
        var out = new Watched(target);
        JsonGenerator json = filter.around(generator(out));
        try (JsonParser in = compact) {
            JsonToken first = in.nextToken();
            for (JsonToken token = first; token != null; token = in.nextToken()) {
                if (token.isNumeric()) {
                    json.writeNumber(in.getText());
                } else {
                    json.copyCurrentEvent(in);
                }
            }
            // Only now: closing ends the open arrays and objects, and would make a broken reply look whole.
            json.close();
            if (!out.used) {
                out.write(first == JsonToken.START_ARRAY ? new byte[] {'[', ']'} : new byte[] {'{', '}'});
            }
        }
        if (pretty && !yaml) {
            out.write('\n');
        }
    }

    private JsonGenerator generator(OutputStream out) throws IOException {
        if (yaml) {
            return new YAMLFactory().createGenerator(out);
        }
        JsonGenerator json = JSON.createGenerator(out);
        if (pretty) {
            var indenter = new DefaultIndenter("  ", "\n");
            json.setPrettyPrinter(
                    new DefaultPrettyPrinter().withObjectIndenter(indenter).withArrayIndenter(indenter));
        }
        return json;
    }

    /** Tells whether the filter has left anything, and outlives its generator. */
    private static final class Watched extends FilterOutputStream {
        private boolean used;

        Watched(OutputStream target) {
            super(target);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            used |= length > 0;
            out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
