package dev.logbridge.translator.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.dsl.time.DateMath;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.ValueFormat;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Conversions between types: those that a statement asks for, and those that make operands comparable. */
record Casts(Setting setting) {
    Operand cast(Operand operand, DataType type, Term term) {
        DataType from = operand.type();
        if (operand.isNull() || (from.isText() && type.isText()) || from == type) {
            return operand.as(type);
        }
        if (operand.constant() instanceof Value.Text(String text)) {
            return Operand.of(parse(text, type, term), type);
        }
        if ((from.isWhole() || from == DataType.IP) && type.isText()) {
            return Operand.call(ScriptFunction.TO_TEXT, type, operand);
        }
        if ((from.isNumeric() || from.isTime()) && Operand.carrier(type) != ValueType.STRING && type != DataType.IP) {
            Operand number = from.isTime() ? operand.inMillis() : operand;
            if (type == DataType.DOUBLE) {
                return number.asDouble();
            }
            // Elasticsearch rounds to the nearest whole number, where most databases cut off.
            return number.values().type() == ValueType.LONG
                    ? number.as(type)
                    : Operand.call(
                            BasicFunction.TO_LONG,
                            type,
                            Operand.call(
                                    BasicFunction.FLOOR,
                                    DataType.DOUBLE,
                                    Operand.call(BasicFunction.ADD, DataType.DOUBLE, number, Operand.real(0.5))));
        }
        throw setting.at(term).refusal("a cast from [" + from.typeName() + "] to [" + type.typeName() + "]");
    }

    /** Gives the operands one type. A constant string takes that of the others. */
    List<Operand> alike(List<Operand> operands, Term term) {
        Set<DataType> types = operands.stream()
                .filter(operand -> operand.type() != DataType.NULL && !(operand.constant() instanceof Value.Text))
                .map(Operand::type)
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(DataType.class)));
        DataType type = common(types, operands, term);
        return operands.stream()
                .map(operand -> type.isSinglePrecision() ? operand.as(type) : cast(operand, type, term))
                .toList();
    }

    private DataType common(Set<DataType> types, List<Operand> operands, Term term) {
        boolean hasStrings =
                operands.stream().anyMatch(operand -> operand.type().isText());
        if (types.stream().allMatch(DataType::isText)) {
            return hasStrings ? DataType.KEYWORD : DataType.NULL;
        }
        DataType first = types.iterator().next();
        if (types.size() == 1 && !(hasStrings && first.isSinglePrecision())) {
            return first;
        }
        if (types.stream().allMatch(DataType::isNumeric)) {
            return types.stream().allMatch(DataType::isWhole) ? DataType.LONG : DataType.DOUBLE;
        }
        if (types.stream().allMatch(DataType::isTime)) {
            return DataType.DATETIME;
        }
        throw setting.at(term)
                .problem("the types " + types.stream().map(DataType::typeName).toList() + " do not go together");
    }

    private Value parse(String text, DataType type, Term term) {
        try {
            return switch (type) {
                case DATETIME -> new Value.Whole(time(text, term).toEpochMilli());
                case DATETIME_NANOS -> new Value.Whole(Instant.EPOCH.until(time(text, term), ChronoUnit.NANOS));
                case IP -> Addresses.parse(text);
                case BOOLEAN -> ValueFormat.RAW.parse(new Scalar.Text(text), ValueType.BOOLEAN, false, 0);
                default ->
                    type.isWhole()
                            ? new Value.Whole(Long.parseLong(text.strip()))
                            : new Value.Real(Double.parseDouble(text));
            };
        } catch (RequestException | NumberFormatException | ArithmeticException _) {
            throw unreadable(text, type, term);
        }
    }

    /** ISO 8601 with a T or a space, milliseconds since the epoch, or date math. What is left out is its least. */
    Instant time(String text, Term term) {
        try {
            return DateMath.evaluate(
                    text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) (?=\\d)", "$1T"),
                    DateFormat.DEFAULT,
                    Instant.ofEpochMilli(setting.targets().now()),
                    setting.zone(),
                    false);
        } catch (RequestException _) {
            throw unreadable(text, DataType.DATETIME, term);
        }
    }

    private RequestException unreadable(String text, DataType type, Term term) {
        return setting.at(term).problem("cannot read [" + text + "] as [" + type.typeName() + "]");
    }
}
