package dev.logbridge.translator.document;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.WriteAction;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What became of one write. */
sealed interface WriteOutcome {
    WriteAction action();

    String index();

    /**
     * @param copies how many copies the index asks for, or 0 if nothing was written
     * @param operation negative if no operation was made or seen
     * @param source the new document, where an update asked for it
     */
    record Done(
            WriteAction action,
            String index,
            String id,
            Result result,
            long version,
            long operation,
            int copies,
            byte @Nullable [] source)
            implements WriteOutcome {}

    record Failed(WriteAction action, String index, RequestException failure) implements WriteOutcome {}

    enum Result {
        CREATED(201),
        UPDATED(200),
        DELETED(200),
        NOT_FOUND(404),
        NOOP(200);

        private final int status;
        private final SerializedString label = new SerializedString(name().toLowerCase(Locale.ROOT));

        Result(int status) {
            this.status = status;
        }

        int status() {
            return status;
        }

        SerializedString label() {
            return label;
        }
    }
}
