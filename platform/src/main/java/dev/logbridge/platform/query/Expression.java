package dev.logbridge.platform.query;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import java.util.List;

/** Gives each log a list of values: none, one or several. */
public sealed interface Expression {
    ValueType type();

    /**
     * A field's values in the current log or nested element, converted from whatever types it was stored with. Numbers
     * are also read from numeric strings ({@code LONG} takes only whole ones), strings from anything but tokens and
     * points, and each kind of time from the other. What cannot be converted is left out.
     */
    record Field(String name, FieldType readAs) implements Expression {
        @Override
        public ValueType type() {
            return readAs.valueType();
        }
    }

    /** Each analysed text of a field, in the form that it is stored in. */
    record StoredText(String field) implements Expression {
        @Override
        public ValueType type() {
            return ValueType.STRING;
        }
    }

    record Constant(Value value) implements Expression {
        @Override
        public ValueType type() {
            return value.type();
        }
    }

    record Nothing(ValueType type) implements Expression {}

    /** What the platform itself knows of each log. */
    enum Property implements Expression {
        ID(ValueType.STRING),
        NAMESPACE(ValueType.STRING),
        /** See {@link Hit#sequence}. */
        SEQUENCE(ValueType.LONG),
        /** The number of the current nested element, counting all of a log's elements in order from 0. */
        ELEMENT(ValueType.LONG);

        private final ValueType type;

        Property(ValueType type) {
            this.type = type;
        }

        @Override
        public ValueType type() {
            return type;
        }
    }

    /**
     * Applies a function to each value. There is no result if an argument has no value. Where several arguments have
     * several values, every combination is taken.
     */
    record Call(ScalarFunction function, List<Expression> arguments, ValueType type) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    /** Rounds numbers down to {@code origin + k·width}. Both constants have the type of the values. */
    record Slice(Expression values, Value width, Value origin) implements Expression {
        public Slice {
            if (!(width.asDouble() > 0)) {
                throw new IllegalArgumentException("a slice's width must be above 0: " + width);
            }
        }

        @Override
        public ValueType type() {
            return values.type();
        }
    }

    /**
     * Cuts whole numbers into stretches that begin at the ascending edges, and gives each stretch's label. Values below
     * the first edge are left out. It serves calendars and time zones.
     */
    record Stretch(Expression values, List<Long> edges, List<Long> labels) implements Expression {
        public Stretch {
            edges = List.copyOf(edges);
            labels = List.copyOf(labels);
            if (edges.isEmpty() || edges.size() != labels.size()) {
                throw new IllegalArgumentException("each edge needs one label");
            }
        }

        @Override
        public ValueType type() {
            return ValueType.LONG;
        }
    }

    /** One value made from all of the log's values. {@code COUNT} always has one; the others need an input. */
    record Reduce(Reduction reduction, Expression values) implements Expression {
        @Override
        public ValueType type() {
            return switch (reduction) {
                case COUNT -> ValueType.LONG;
                case AVERAGE, MEDIAN -> ValueType.DOUBLE;
                case MIN, MAX, SUM -> values.type();
            };
        }
    }

    enum Reduction {
        COUNT,
        MIN,
        MAX,
        SUM,
        AVERAGE,
        MEDIAN
    }

    /** The value at an index, from 0, of the values in ascending order, if there is one. */
    record Nth(Expression values, Expression index) implements Expression {
        @Override
        public ValueType type() {
            return values.type();
        }
    }

    record Distinct(Expression values) implements Expression {
        @Override
        public ValueType type() {
            return values.type();
        }
    }

    /** The values that pass the test. */
    record Where(Expression values, Test test) implements Expression {
        @Override
        public ValueType type() {
            return values.type();
        }
    }

    /** The values, or the fallback's if there are none. Both have one type. */
    record OrElse(Expression values, Expression fallback) implements Expression {
        @Override
        public ValueType type() {
            return values.type();
        }
    }

    /** The values. A log that has none fails the query with {@code EVALUATION_FAILED} and this message. */
    record Required(Expression values, String message) implements Expression {
        @Override
        public ValueType type() {
            return values.type();
        }
    }

    /** Only the chosen branch is evaluated. Both have one type. */
    record Choose(Filter condition, Expression then, Expression otherwise) implements Expression {
        @Override
        public ValueType type() {
            return then.type();
        }
    }

    /** The values of all the parts, which have one type. */
    record Union(List<Expression> parts) implements Expression {
        public Union {
            parts = List.copyOf(parts);
            if (parts.isEmpty()) {
                throw new IllegalArgumentException("a union needs a part");
            }
        }

        @Override
        public ValueType type() {
            return parts.getFirst().type();
        }
    }

    /** Whether a filter holds, as a value. */
    record Holds(Filter filter) implements Expression {
        @Override
        public ValueType type() {
            return ValueType.BOOLEAN;
        }
    }

    /** The values from every nested element at this full path that passes the filter. */
    record InElements(String path, Filter filter, Expression values) implements Expression {
        @Override
        public ValueType type() {
            return values.type();
        }
    }

    /** The key made by an earlier {@link Step.GroupBy}, counting from 0. */
    record Key(int index, ValueType type) implements Expression {}

    /** A calculation's result, in a {@link Selection}. {@code level} picks among quantiles, and is otherwise 0. */
    record Result(int calculation, int level, ValueType type) implements Expression {}
}
