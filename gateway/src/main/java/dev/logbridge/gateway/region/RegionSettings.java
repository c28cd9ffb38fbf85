package dev.logbridge.gateway.region;

import dev.logbridge.translator.region.Region;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Another gateway that searches can name.
 *
 * @param authorization the value of the header, if the region asks for credentials
 * @param trust null trusts what the JDK does
 * @param timeout for each message
 */
public record RegionSettings(
        String name,
        URI url,
        @Nullable String authorization,
        @Nullable SSLContext trust,
        boolean skipUnavailable,
        Duration timeout) {
    public Region connect() {
        return new Region(name, skipUnavailable, new HttpLink(this));
    }

    @Override
    public String toString() {
        return "Region[" + name + ", " + url + "]";
    }
}
