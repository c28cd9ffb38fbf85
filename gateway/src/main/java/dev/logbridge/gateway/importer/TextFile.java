package dev.logbridge.gateway.importer;

import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file's numbered lines, with a look at the next one. */
public final class TextFile implements AutoCloseable {
    /** Stands for bytes that the encoding does not allow, so that they fail their own line. It is not a character. */
    private static final char UNDECODABLE = '\uFFFF';

    private static final int LONGEST_LINE = 64 << 20;

    private final Charset encoding;
    private final BufferedReader reader;
    private long bytesRead;
    private long number;
    private @Nullable String ahead;

    public TextFile(Path path, Charset encoding) throws IOException {
        this.encoding = encoding;
        InputStream raw = new Counted(Files.newInputStream(path));
        try {
            InputStream plain =
                    path.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPInputStream(raw, 1 << 16) : raw;
            var decoder = encoding.newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(UNDECODABLE));
            reader = new BufferedReader(new Bounded(new InputStreamReader(plain, decoder)), 1 << 16);
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    /** The next line that is not blank, which stays the next. */
    @Nullable
    String peek() throws IOException {
        while (ahead == null || ahead.isBlank()) {
            ahead = read();
            if (ahead == null) {
                return null;
            }
        }
        return ahead;
    }

    /** The next line that is not blank. */
    public @Nullable String next() throws IOException {
        String line = peek();
        ahead = null;
        return line;
    }

    void skip(int lines) throws IOException {
        int left = lines;
        while (left > 0 && read() != null) {
            left--;
        }
    }

    private @Nullable String read() throws IOException {
        String line = reader.readLine();
        if (line == null) {
            return null;
        }
        number++;
        // Files that were joined end to end have a byte-order mark in the middle too, and a log that was truncated
        // under its writer starts with NULs.
        int start = 0;
        while (start < line.length() && (line.charAt(start) == '\uFEFF' || line.charAt(start) == '\0')) {
            start++;
        }
        return line.substring(start);
    }

    /** The number of the line that was last looked at. */
    public long number() {
        return number;
    }

    /** What follows the line that was last looked at. */
    Reader rest() {
        return reader;
    }

    long bytesRead() {
        return bytesRead;
    }

    public Optional<String> encodingProblem(String text) {
        boolean binary = text.indexOf('\0') >= 0;
        return !binary && text.indexOf(UNDECODABLE) < 0
                ? Optional.empty()
                : Optional.of((binary ? "holds a NUL, so it is not " : "not ") + encoding
                        + " text; name the file's encoding with --encoding, such as windows-1252 or UTF-16");
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private final class Counted extends FilterInputStream {
        Counted(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            bytesRead += Math.max(count, 0);
            return count;
        }
    }

    /** Keeps a file with no line breaks from filling the heap. */
    private static final class Bounded extends Reader {
        private final Reader in;
        private long sinceBreak;

        Bounded(Reader in) {
            this.in = in;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            int end = offset + count;
            while (end > offset && buffer[end - 1] != '\n' && buffer[end - 1] != '\r') {
                end--;
            }
            sinceBreak = end > offset ? offset + count - end : sinceBreak + count;
            if (sinceBreak > LONGEST_LINE) {
                throw new IOException("a line is longer than " + LONGEST_LINE + " characters");
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
