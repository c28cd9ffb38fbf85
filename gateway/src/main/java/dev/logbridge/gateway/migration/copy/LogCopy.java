package dev.logbridge.gateway.migration.copy;

import dev.logbridge.platform.write.Source;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The state of one id on a server.
 *
 * @param source null if the log is deleted
 * @param over the version that the id must have at the receiver, or {@link #UNSEEN}; null accepts any lower one
 */
public record LogCopy(
        String id,
        String routing,
        long version,
        @Nullable Source source,
        @Nullable Long over) {
    public static final long UNSEEN = -1;

    public record Key(String id, String routing) {}

    public Key key() {
        return new Key(id, routing);
    }

    public LogCopy replacing(long held) {
        return new LogCopy(id, routing, version, source, held);
    }

    public int size() {
        return id.length() + (source == null ? 0 : source.length());
    }

    /** Equal for the same version of the same bytes. Two different checksums of 32 bits make one of 64. */
    long digest() {
        if (source == null) {
            return 0;
        }
        var first = new CRC32C();
        var second = new CRC32();
        first.update(source.bytes(), source.offset(), source.length());
        second.update(source.bytes(), source.offset(), source.length());
        return ((first.getValue() << Integer.SIZE | second.getValue()) * 31 + version) * 31 + routing.hashCode();
    }
}
