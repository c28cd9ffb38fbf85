package dev.logbridge.dsl.document;

import dev.logbridge.dsl.RequestException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a client requires of the stored document before its write may happen. */
public sealed interface WriteCondition {
    WriteCondition NONE = new None();

    record None() implements WriteCondition {}

    record SequenceNumber(long sequenceNumber, long primaryTerm) implements WriteCondition {}

    record ExternalVersion(long version, boolean orEqual) implements WriteCondition {}

    /** Checks how the four options combine. Each is null where the request left it out. */
    static WriteCondition of(
            @Nullable Long sequenceNumber,
            @Nullable Long primaryTerm,
            @Nullable Long version,
            @Nullable String versionType) {
        boolean external = isExternal(versionType);
        if (sequenceNumber != null || primaryTerm != null) {
            if (external || version != null) {
                throw RequestException.validation("compare and write operations can not use versioning");
            }
            return sequenceNumber(sequenceNumber, primaryTerm);
        }
        if (external) {
            if (version == null || version < 0) {
                throw RequestException.validation("illegal version value [" + (version == null ? -3 : version)
                        + "] for version type [" + String.valueOf(versionType).toUpperCase(Locale.ROOT) + "]");
            }
            return new ExternalVersion(version, "external_gte".equals(versionType));
        }
        if (version != null && version != matchAny()) {
            throw RequestException.validation("internal versioning can not be used for optimistic concurrency "
                    + "control. Please use `if_seq_no` and `if_primary_term` instead");
        }
        return NONE;
    }

    static boolean isExternal(@Nullable String versionType) {
        return switch (versionType == null ? "internal" : versionType) {
            case "internal" -> false;
            case "external", "external_gt", "external_gte" -> true;
            default -> throw RequestException.illegalArgument("No version type match [" + versionType + "]");
        };
    }

    /** The version that Java clients write out to mean that they have none. */
    private static long matchAny() {
        return -3;
    }

    private static WriteCondition sequenceNumber(@Nullable Long sequenceNumber, @Nullable Long primaryTerm) {
        if (sequenceNumber == null) {
            throw RequestException.validation("ifSeqNo is unassigned, but primary term is [" + primaryTerm + "]");
        }
        if (sequenceNumber < 0) {
            throw RequestException.illegalArgument(
                    "sequence numbers must be non negative. got [" + sequenceNumber + "].");
        }
        if (primaryTerm == null || primaryTerm <= 0) {
            throw RequestException.validation("ifSeqNo is set, but primary term is [0]");
        }
        return new SequenceNumber(sequenceNumber, primaryTerm);
    }
}
