package dev.logbridge.dsl.script;

import java.util.List;
import java.util.Optional;

/** A parsed script: its own functions, then its body. */
public record Program(List<Routine> functions, List<Statement> body) {
    public Program {
        functions = List.copyOf(functions);
        body = List.copyOf(body);
    }

    public record Routine(String returnType, String name, List<Parameter> parameters, List<Statement> body) {
        public Routine {
            parameters = List.copyOf(parameters);
            body = List.copyOf(body);
        }
    }

    public record Parameter(String type, String name) {}

    public Optional<Routine> function(String name, int arity) {
        return functions.stream()
                .filter(function ->
                        function.name().equals(name) && function.parameters().size() == arity)
                .findFirst();
    }
}
