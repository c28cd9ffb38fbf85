package dev.logbridge.translator.script;

import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.script.Symbol.Known;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Members, elements and methods of any symbol that is not a choice. */
final class Access {
    private final DocValues docValues;
    private final Branches branches;

    Access(DocValues docValues, Branches branches) {
        this.docValues = docValues;
        this.branches = branches;
    }

    Symbol member(Symbol target, String name, Filter facts) {
        return switch (target) {
            case Known(Map<?, ?> _) when !name.equals("empty") -> element(target, new Known(name), facts);
            case Known(Object value) -> Folding.fold(() -> Methods.member(value, name));
            case Symbol.Document _ -> docValues.column(new Known(name));
            default -> call(target, Methods.getter(name), List.of(), facts);
        };
    }

    Symbol element(Symbol target, Symbol key, Filter facts) {
        if (target instanceof Known(Object container) && key instanceof Known(Object index)) {
            Symbol element = Folding.fold(() -> Methods.element(container, index));
            if (element == Compilation.SOURCE) {
                throw Fault.unsupported("[params." + index + "]");
            }
            return element;
        }
        return switch (target) {
            case Symbol.Document _ -> docValues.column(key);
            case Symbol.Column column -> DocValues.onColumn(column, "get", List.of(key), facts);
            case Known(Map<?, ?> map) -> lookUp(map, key, Symbol.NULL);
            case Known(List<?> list) -> pick(list, key);
            case Symbol.Items(List<Symbol> items) -> pick(items, key);
            case Symbol.Pieces(Expression text, String separator) -> {
                Expression piece = Expressions.text(
                        ScriptFunction.PIECE,
                        text,
                        Expressions.constant(separator),
                        Conversions.argument(Kind.INT, key));
                yield new Symbol.Computed(Kind.STRING, new Expression.Required(piece, "Array index out of bounds"));
            }
            default -> throw Fault.cast("this value has no elements");
        };
    }

    Symbol call(Symbol target, String name, List<Symbol> arguments, Filter facts) {
        String signature = name + "/" + arguments.size();
        return switch (target) {
            case Symbol.Document _ -> docValues.onDocument(name, arguments);
            case Symbol.Column column -> DocValues.onColumn(column, name, arguments, facts);
            case Symbol.Point _ -> DocValues.onPoint(target, name, arguments);
            case Known(Map<?, ?> _), Known(List<?> _), Symbol.Items _
            when signature.equals("get/1") -> element(target, arguments.getFirst(), facts);
            case Known(Map<?, ?> map)
            when signature.equals("getOrDefault/2") -> lookUp(map, arguments.getFirst(), arguments.getLast());
            default -> CompiledMethods.call(target, name, arguments);
        };
    }

    static boolean isInstance(Symbol symbol, String type) {
        Object example = switch (symbol) {
            case Known(Object value) -> value;
            case Symbol.Computed(Kind kind, var _) -> kind == Kind.STRING ? "" : Operations.narrowed(0, kind);
            case Symbol.Truth _ -> true;
            case Symbol.Column _, Symbol.Items _ -> List.of();
            case Symbol.Document _ -> Map.of();
            case Symbol.Moment moment -> moment.zone() == null ? Instant.EPOCH : Instant.EPOCH.atZone(moment.zone());
            default -> symbol;
        };
        return Operations.isInstance(example, type);
    }

    private Symbol pick(List<?> items, Symbol index) {
        if (index instanceof Known(Object known)) {
            return Folding.fold(() -> Methods.element(items, known));
        }
        var byIndex = new LinkedHashMap<Integer, @Nullable Object>();
        items.forEach(item -> byIndex.put(byIndex.size(), item));
        return lookUp(byIndex, Conversions.cast(index, "int", false), new Symbol.Failure("Index out of bounds"));
    }

    private Symbol lookUp(Map<?, ?> table, Symbol key, Symbol fallback) {
        Symbol result = fallback;
        for (Map.Entry<?, ?> entry : table.entrySet()) {
            if (entry.getValue() != Compilation.SOURCE) {
                Filter found = CompiledMethods.strictlyEqual(key, Symbol.of(entry.getKey()));
                result = branches.choose(found, Symbol.of(entry.getValue()), result);
            }
        }
        return result;
    }
}
