package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.sql.Sql;
import java.util.List;

/** The SQL of each {@link BucketFunction}. Arguments are single values that are present, and a result may be NULL. */
final class BucketFunctionSql {
    private BucketFunctionSql() {}

    static Sql render(BucketFunction function, List<Sql> arguments, List<ValueType> argumentTypes) {
        throw new IllegalArgumentException("unknown function " + function);
    }
}
