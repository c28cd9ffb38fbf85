package dev.logbridge.dsl.search;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.script.Script;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a request's {@code sort}. */
public sealed interface Sort {
    boolean descending();

    record ByScore(boolean descending) implements Sort {}

    /** {@code _doc}, or {@code _shard_doc}, which only a point in time has. */
    record ByArrival(boolean descending, boolean needsPointInTime) implements Sort {}

    /** @param missing {@code _first}, {@code _last} or the value to use; null means last */
    record ByField(
            String field,
            boolean descending,
            @Nullable Scalar missing,
            @Nullable Mode mode,
            @Nullable String unmappedType,
            @Nullable NumericType numericType,
            @Nullable String format,
            @Nullable Nested nested)
            implements Sort {}

    record ByScript(
            Script script,
            ScriptType type,
            boolean descending,
            @Nullable Mode mode,
            @Nullable Nested nested) implements Sort {}

    record ByDistance(
            String field,
            List<GeoPoint> origins,
            double metersPerUnit,
            DistanceType distanceType,
            boolean descending,
            @Nullable Mode mode,
            boolean ignoreUnmapped,
            @Nullable Nested nested)
            implements Sort {
        public ByDistance {
            origins = List.copyOf(origins);
        }
    }

    /** The nested elements that supply the values. */
    record Nested(String path, Query filter, @Nullable Nested inner) {}

    /** How several values become one. */
    enum Mode {
        MIN,
        MAX,
        SUM,
        AVG,
        MEDIAN
    }

    enum NumericType {
        LONG,
        DOUBLE,
        DATE,
        DATE_NANOS
    }

    enum ScriptType {
        NUMBER,
        STRING
    }

    enum DistanceType {
        ARC,
        PLANE
    }
}
