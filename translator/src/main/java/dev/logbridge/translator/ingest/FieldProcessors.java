package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Processors that add, move and remove fields. */
final class FieldProcessors {
    private FieldProcessors() {}

    static Processor set(ProcessorOptions options) {
        var field = new Template(options.text("field"));
        boolean override = options.json().bool("override", true);
        boolean ignoreEmpty = options.flag("ignore_empty_value");
        Function<IngestDocument, @Nullable Object> source = options.json()
                .get("copy_from")
                .map(from -> copyOf(from.text(), ignoreEmpty))
                .orElseGet(() -> value(options));
        return document -> {
            String path = field.render(document);
            if (override || document.find(path) == null) {
                Object value = source.apply(document);
                if (!ignoreEmpty || (value != null && !"".equals(value))) {
                    document.set(path, value);
                }
            }
        };
    }

    static Processor append(ProcessorOptions options) {
        var field = new Template(options.text("field"));
        var value = value(options);
        boolean allowDuplicates = options.json().bool("allow_duplicates", true);
        return document -> document.append(field.render(document), value.apply(document), allowDuplicates);
    }

    static Processor remove(ProcessorOptions options) {
        List<Template> fields =
                options.require("field").texts().stream().map(Template::new).toList();
        boolean ignoreMissing = options.flag("ignore_missing");
        return document -> {
            for (Template field : fields) {
                String path = field.render(document);
                if (!ignoreMissing || document.has(path)) {
                    document.remove(path);
                }
            }
        };
    }

    static Processor rename(ProcessorOptions options) {
        var field = new Template(options.text("field"));
        var target = new Template(options.text("target_field"));
        boolean ignoreMissing = options.flag("ignore_missing");
        return document -> {
            String from = field.render(document);
            if (document.has(from)) {
                move(document, from, target.render(document));
            } else if (!ignoreMissing) {
                throw RequestException.illegalArgument("field [" + from + "] doesn't exist");
            }
        };
    }

    private static void move(IngestDocument document, String from, String to) {
        if (document.has(to)) {
            throw RequestException.illegalArgument("field [" + to + "] already exists");
        }
        Object value = document.get(from);
        // Removed first, so that a field can move beneath its own name.
        document.remove(from);
        try {
            document.set(to, value);
        } catch (RequestException e) {
            document.set(from, value);
            throw e;
        }
    }

    private static Function<IngestDocument, @Nullable Object> value(ProcessorOptions options) {
        return Template.ofValue(Sources.toJava(options.require("value")));
    }

    private static Function<IngestDocument, @Nullable Object> copyOf(String path, boolean mayBeAbsent) {
        return document -> Sources.copy(mayBeAbsent ? document.find(path) : document.get(path));
    }
}
