package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.sql.Sql;
import java.util.List;

/** The SQL of each {@link ScriptFunction}. Arguments are single values that are present, and a result may be NULL. */
final class ScriptFunctionSql {
    private ScriptFunctionSql() {}

    static Sql render(ScriptFunction function, List<Sql> arguments, List<ValueType> argumentTypes) {
        throw new IllegalArgumentException("unknown function " + function);
    }
}
