package dev.logbridge.gateway.server;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The media types that clients send JSON under. */
final class MediaTypes {
    /** Forms and plain text are left out on purpose: any web page can make a browser post those. */
    private static final Pattern JSON = Pattern.compile(
            "\\s*application/((vnd\\.(elasticsearch|opensearch)\\+)?(json|x-ndjson)|\\*)\\s*(;.*)?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern COMPATIBLE = Pattern.compile("compatible-with\\s*=\\s*(\\d{1,2})");

    private MediaTypes() {}

    static boolean isJson(String contentType) {
        return JSON.matcher(contentType).matches();
    }

    /** The major version that a vendor media type asks for, or 0. */
    static int compatibleWith(String accept) {
        Matcher version = COMPATIBLE.matcher(accept);
        return version.find() ? Integer.parseInt(version.group(1)) : 0;
    }
}
