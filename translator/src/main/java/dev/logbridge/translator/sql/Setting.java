package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.Position;
import dev.logbridge.dsl.sql.Positions;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.translator.index.Targets;
import java.time.ZoneId;

/** What is the same throughout one statement. */
record Setting(Targets targets, ZoneId zone, Positions positions) {
    Fields fields() {
        return new Fields(targets);
    }

    Position at(Term term) {
        return positions.of(term);
    }
}
