package dev.logbridge.platform.store;

import dev.logbridge.platform.clickhouse.ByteReader;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.write.Source;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Shortens sources by naming the pieces that a table's logs keep repeating. Sources are kept in small blocks so that a
 * hit is cheap to fetch, and a block that small gives a general compressor too little to learn from.
 *
 * <p>A source is cut after each comma. A piece is written as one number if the book has it, and otherwise as the number
 * of its key, if the book has that, and the remaining bytes. Any bytes at all come back unchanged.
 */
final class Phrasebook {
    private static final int MAX_PHRASES = 8000;
    private static final int MAX_PHRASE_BYTES = 200;
    private static final int MIN_USES = 3;
    private static final long ONES = 0x0101010101010101L;

    private final StringPool phrases = new StringPool();

    private Phrasebook() {}

    static Phrasebook learn(List<Source> samples) {
        var seen = new StringPool();
        var uses = new ArrayList<int[]>();
        for (Source sample : samples) {
            byte[] bytes = sample.bytes();
            int end = sample.offset() + sample.length();
            for (int from = sample.offset(), to; from < end; from = to) {
                to = pieceEnd(bytes, from, end);
                count(seen, uses, bytes, from, to);
                count(seen, uses, bytes, from, keyEnd(bytes, from, to));
            }
        }
        var book = new Phrasebook();
        // The commonest come first, and so get the shortest numbers.
        IntStream.range(0, seen.size())
                .filter(code -> uses.get(code)[0] >= MIN_USES)
                .boxed()
                .sorted(Comparator.comparingInt(code -> -uses.get(code)[0]))
                .limit(MAX_PHRASES)
                .forEach(code -> book.phrases.intern(seen.tail().array(), seen.start(code), seen.length(code)));
        return book;
    }

    static Phrasebook parse(String stored) {
        var book = new Phrasebook();
        for (var in = new ByteReader(Base64.getDecoder().decode(stored)); in.hasMore(); ) {
            byte[] phrase = in.bytes((int) in.varint());
            book.phrases.intern(phrase, 0, phrase.length);
        }
        return book;
    }

    String stored() {
        var out = new Bytes(1024);
        for (int code = 0; code < phrases.size(); code++) {
            out.string(phrases.tail().array(), phrases.start(code), phrases.length(code));
        }
        return Base64.getEncoder().encodeToString(out.toArray());
    }

    /** A number is twice the phrase's code plus one (0 for no phrase), and is odd if bytes follow. */
    void encode(Source source, Bytes out) {
        byte[] bytes = source.bytes();
        int end = source.offset() + source.length();
        for (int from = source.offset(), to; from < end; from = to) {
            to = pieceEnd(bytes, from, end);
            int whole = to - from > MAX_PHRASE_BYTES ? -1 : phrases.find(bytes, from, to);
            if (whole >= 0) {
                out.varint((whole + 1L) << 1);
                continue;
            }
            int keyEnd = keyEnd(bytes, from, to);
            int key = phrases.find(bytes, from, keyEnd);
            int rest = key < 0 ? from : keyEnd;
            int closing = to - rest >= 2 && bytes[to - 2] == '"' && bytes[to - 1] == ',' ? 2 : 0;
            out.varint((key + 1L) << 1 | 1);
            out.varint((long) (to - rest - closing) << 1 | closing >> 1);
            out.raw(bytes, rest, to - rest - closing);
        }
    }

    void decode(ByteReader in, Bytes out) {
        while (in.hasMore()) {
            long number = in.varint();
            int code = (int) (number >> 1) - 1;
            if (code >= 0) {
                out.raw(phrases.tail().array(), phrases.start(code), phrases.length(code));
            }
            if ((number & 1) != 0) {
                long length = in.varint();
                in.copyTo(out, (int) (length >> 1));
                if ((length & 1) != 0) {
                    out.int8('"');
                    out.int8(',');
                }
            }
        }
    }

    private static void count(StringPool seen, List<int[]> uses, byte[] bytes, int from, int to) {
        if (to > from && to - from <= MAX_PHRASE_BYTES) {
            int code = seen.intern(bytes, from, to - from);
            if (code == uses.size()) {
                uses.add(new int[1]);
            }
            uses.get(code)[0]++;
        }
    }

    /** Just after the next comma, sought eight bytes at a time. */
    private static int pieceEnd(byte[] bytes, int from, int end) {
        int at = from;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            long word = Bytes.int64At(bytes, at) ^ (ONES * ',');
            long zeroBytes = (word - ONES) & ~word & (ONES << 7);
            if (zeroBytes != 0) {
                return at + (Long.numberOfTrailingZeros(zeroBytes) >> 3) + 1;
            }
        }
        while (at < end) {
            if (bytes[at++] == ',') {
                break;
            }
        }
        return at;
    }

    /** Just after the piece's keys, and the quote that opens its value. */
    private static int keyEnd(byte[] bytes, int from, int to) {
        for (int at = from + 1; at < to; at++) {
            if (bytes[at] == ':' && bytes[at - 1] == '"') {
                int value = at + 1 < to && bytes[at + 1] == ' ' ? at + 2 : at + 1;
                if (value >= to || bytes[value] != '{') {
                    return value < to && bytes[value] == '"' ? value + 1 : value;
                }
            }
        }
        return from;
    }
}
