package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.sql.Sql;
import java.util.List;

/** The SQL of each {@link GeoFunction}. Arguments are single values that are present, and a result may be NULL. */
final class GeoFunctionSql {
    private GeoFunctionSql() {}

    static Sql render(GeoFunction function, List<Sql> arguments, List<ValueType> argumentTypes) {
        throw new IllegalArgumentException("unknown function " + function);
    }
}
