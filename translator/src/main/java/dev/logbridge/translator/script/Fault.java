package dev.logbridge.translator.script;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.script.Script;
import java.util.Locale;

/** Why an operation failed. Whoever walks the script knows the position, and adds it. */
final class Fault extends RuntimeException {
    private static final String UNSUPPORTED = "unsupported";

    private final String type;
    private final String problem;

    Fault(String type, String problem) {
        super(problem, null, false, false);
        this.type = type;
        this.problem = problem;
    }

    static Fault unsupported(String construct) {
        return new Fault(UNSUPPORTED, construct);
    }

    static Fault unsupportedMethod(String name, int arity) {
        return unsupported("the method [" + name + "/" + arity + "] on this value");
    }

    static Fault cast(String problem) {
        return new Fault("class_cast_exception", problem);
    }

    static Fault onNull(String what) {
        return new Fault("null_pointer_exception", "cannot use " + what + " on null");
    }

    /** Reads a failure of the JDK method that stands behind a script's method. */
    static Fault of(RuntimeException failure) {
        if (failure instanceof Fault fault) {
            return fault;
        }
        String type = failure.getClass().getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "_");
        return new Fault(type.toLowerCase(Locale.ROOT), String.valueOf(failure.getMessage()));
    }

    boolean isRefusal() {
        return type.equals(UNSUPPORTED);
    }

    String problem() {
        return problem;
    }

    RequestException at(Script script, int position) {
        return isRefusal() ? script.unsupported(position, problem) : script.runtimeError(position, type, problem);
    }
}
