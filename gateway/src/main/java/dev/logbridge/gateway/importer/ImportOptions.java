package dev.logbridge.gateway.importer;

import dev.logbridge.gateway.access.Credentials;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * @param trust null trusts what the JDK does
 * @param index null leaves it to the actions of a bulk file
 * @param format null tells it from each file's name and first line
 * @param delimiter null tells it from the header
 * @param decimalMark null refuses to guess what a comma in a number means
 * @param textColumns CSV columns whose cells are sent as they stand
 */
public record ImportOptions(
        URI url,
        @Nullable Credentials credentials,
        @Nullable SSLContext trust,
        @Nullable String index,
        @Nullable String pipeline,
        @Nullable Format format,
        Charset encoding,
        int skipLines,
        @Nullable Character delimiter,
        @Nullable DecimalMark decimalMark,
        @Nullable DateTimeFormatter dateFormat,
        Set<String> textColumns) {

    public enum Format {
        NDJSON,
        BULK,
        CSV,
        LINES
    }

    public enum DecimalMark {
        POINT,
        COMMA
    }
}
