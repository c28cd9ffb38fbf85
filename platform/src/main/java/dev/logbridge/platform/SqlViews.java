package dev.logbridge.platform;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Read-only views in a ClickHouse database of their own, for tools that send ClickHouse's SQL. */
public interface SqlViews {
    /** What follows the name of the platform's database in that of the views'. */
    String DATABASE_SUFFIX = "_views";

    /**
     * Makes these the only views, each as its namespaces are stored now. Call it often: it sends nothing unless a view
     * is another object than the last time, or its namespaces have new slots or columns.
     */
    void show(Collection<Definition> views);

    /** The name without its date or rollover number. */
    String family(String name);

    record Definition(String name, List<Namespace> namespaces, List<Column> columns) {
        public Definition {
            namespaces = List.copyOf(namespaces);
            columns = List.copyOf(columns);
        }
    }

    /**
     * @param fields the first that a log has gives the value; failing all, a string column shows analysed words
     * @param constants the namespaces in which every log has one value
     */
    record Column(String name, FieldType type, List<String> fields, Map<Namespace, String> constants) {}
}
