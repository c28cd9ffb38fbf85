package dev.logbridge.gateway.dialect;

import dev.logbridge.translator.ReplyStyle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Elasticsearch version that the gateway reports, and the shapes that go with it. */
public record Dialect(int major, int minor, int patch) {
    public static final Dialect DEFAULT = new Dialect(7, 10, 2);

    private static final Pattern VERSION = Pattern.compile("(\\d)(?:\\.(\\d{1,2}))?(?:\\.(\\d{1,2}))?");

    public static Dialect parse(String version) {
        Matcher parts = VERSION.matcher(version);
        if (parts.matches()) {
            var dialect = new Dialect(number(parts.group(1)), number(parts.group(2)), number(parts.group(3)));
            if (dialect.major >= 7 || (dialect.major == 6 && dialect.minor >= 8)) {
                return dialect;
            }
        }
        throw new IllegalArgumentException(
                "expected an Elasticsearch version from 6.8 to 9, such as 7.10.2, but found [" + version + "]");
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** A client may ask, by its media type, for the shapes of the major version before ours. */
    public Dialect compatibleWith(int requestedMajor) {
        return requestedMajor == major - 1 && major >= 8 ? new Dialect(requestedMajor, 17, 0) : this;
    }

    public ReplyStyle style(boolean typedKeys, boolean totalHitsAsNumber) {
        return new ReplyStyle(typedKeys, totalHitsAsNumber || major < 7, hasTypes());
    }

    /** Whether paths may name a document type, and replies do. */
    public boolean hasTypes() {
        return major < 8;
    }

    /** The default of {@code include_type_name}. */
    public boolean wrapsMappingsInType() {
        return major < 7;
    }

    /** Whether cluster health has {@code unassigned_primary_shards}, which the Java client then requires. */
    public boolean countsUnassignedPrimaries() {
        return major >= 8;
    }

    public String number() {
        return major + "." + minor + "." + patch;
    }

    public String luceneVersion() {
        return switch (major) {
            case 6 -> "7.7.3";
            case 7 -> "8.7.0";
            case 8 -> "9.12.0";
            default -> "10.1.0";
        };
    }

    public String oldestWireVersion() {
        return switch (major) {
            case 6 -> "5.6.0";
            case 7 -> "6.8.0";
            case 8 -> "7.17.0";
            default -> "8.18.0";
        };
    }

    public String oldestIndexVersion() {
        return major == 7 ? "6.0.0-beta1" : (major - 1) + ".0.0";
    }
}
