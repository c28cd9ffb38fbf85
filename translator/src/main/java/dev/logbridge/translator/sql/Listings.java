package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.query.Patterns;
import java.util.List;
import java.util.stream.Stream;

/** {@code SHOW TABLES} and {@code SHOW COLUMNS}. */
final class Listings {
    private Listings() {}

    static Rows tables(IndexCatalog catalog, String wildcard) {
        var pattern = Patterns.wildcard(wildcard);
        return table(
                List.of("name", "type", "kind"),
                catalog.names("*", IndexOptions.SEARCH).stream()
                        .filter(name -> Evaluator.passes(new Value.Text(name), pattern))
                        .map(name -> catalog.index(name).isPresent()
                                ? List.of(name, "TABLE", "INDEX")
                                : List.of(name, "VIEW", "ALIAS")));
    }

    static Rows columns(Targets targets) {
        return table(
                List.of("column", "type", "mapping"),
                targets.matching("*").stream().map(name -> {
                    FieldMapping field = targets.field(name).orElseThrow();
                    DataType type = Fields.typeOf(field);
                    return Fields.isColumn(field)
                            ? List.of(name, type.standardName(), type.typeName())
                            : List.of(name, "OTHER", field.typeName());
                }));
    }

    private static Rows table(List<String> names, Stream<List<String>> rows) {
        return Rows.of(
                names.stream()
                        .map(name -> new SqlPage.Column(name, DataType.KEYWORD))
                        .toList(),
                rows.map(row -> row.stream().<Value>map(Value.Text::new).toList())
                        .toList());
    }
}
