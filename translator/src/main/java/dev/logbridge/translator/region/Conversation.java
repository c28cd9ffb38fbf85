package dev.logbridge.translator.region;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.PlatformException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One search's messages to one region. It remembers if the region went down, however the failure is passed on. */
final class Conversation {
    private static final Set<PlatformException.Kind> DOWN =
            Set.of(PlatformException.Kind.UNAVAILABLE, PlatformException.Kind.STORE_REFUSED);

    private final Region region;
    private volatile @Nullable String outage;

    Conversation(Region region) {
        this.region = region;
    }

    Region region() {
        return region;
    }

    Optional<String> outage() {
        return Optional.ofNullable(outage);
    }

    <A extends Messages.Answer> A ask(Messages.Question question, Class<A> expected, UnaryOperator<Object> replace) {
        Messages.Answer answer;
        try {
            answer = Wire.read(
                    region.link().call(Wire.write(question, Messages.Question.class, replace)), Messages.Answer.class);
        } catch (IOException e) {
            throw down(Objects.requireNonNullElse(e.getMessage(), "it cannot be reached"));
        }
        return switch (answer) {
            case Messages.Failed(PlatformException.Kind kind, String message) ->
                throw DOWN.contains(kind) ? down(message) : new PlatformException(kind, message);
            case Messages.Refused(int status, String type, String reason) ->
                throw new RequestException(status, type, reason + ", in the region [" + region.name() + "]");
            default -> expected.cast(answer);
        };
    }

    private PlatformException down(String reason) {
        String message = "the region [" + region.name() + "] is unavailable: " + reason;
        outage = message;
        return new PlatformException(PlatformException.Kind.UNAVAILABLE, message);
    }
}
