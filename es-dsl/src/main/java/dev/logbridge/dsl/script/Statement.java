package dev.logbridge.dsl.script;

import java.util.List;

/** A statement of a script. A final expression of a body has already become a {@link Return}. */
public sealed interface Statement {
    /** The offset in the source. */
    int position();

    record Block(int position, List<Statement> statements) implements Statement {
        public Block {
            statements = List.copyOf(statements);
        }
    }

    record If(int position, Term condition, Statement then, Statement otherwise) implements Statement {}

    /** Both {@code while} and the three-part {@code for}, whose start is in a block around it. */
    record Loop(int position, Term condition, Statement body, Statement step) implements Statement {}

    record Each(int position, Program.Parameter variable, Term values, Statement body) implements Statement {}

    record Return(int position, Term value) implements Statement {}

    record Break(int position) implements Statement {}

    record Continue(int position) implements Statement {}

    record Declare(int position, String type, String name, Term value) implements Statement {}

    record Evaluate(int position, Term term) implements Statement {}
}
