package dev.logbridge.platform.ingest;

import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.store.StringPool;
import dev.logbridge.platform.store.TokenFormat;
import dev.logbridge.platform.write.Analysis;
import java.util.Arrays;

/** Turns one field's texts into the {@link TokenFormat}, analysing each distinct text once. */
final class TextEncoder implements Analysis.TokenConsumer {
    /** No phrase has a slop near this, so a wider gap would only cost space. */
    private static final int MAX_GAP = 10_000;
    /** After this many texts, a field that hardly repeats itself is no longer worth remembering. */
    private static final int TRIAL_TEXTS = 512;

    private final StringPool encoded;
    private final Bytes out;
    private final int gap;
    private final StringPool texts = new StringPool();
    private int[] codeByText = new int[4];
    private int seen;
    private boolean remembering = true;
    private boolean irregular;

    TextEncoder(StringPool encoded, int gap) {
        this.encoded = encoded;
        this.gap = Math.min(gap, MAX_GAP);
        out = encoded.tail();
    }

    int encode(char[] chars, int offset, int length, Analysis analysis) {
        if (++seen == TRIAL_TEXTS) {
            remembering = texts.size() < TRIAL_TEXTS * 0.9;
        }
        if (!remembering) {
            return analyse(chars, offset, length, analysis);
        }
        int text = texts.intern(chars, offset, length);
        if (text == codeByText.length) {
            codeByText = Arrays.copyOf(codeByText, text * 2);
        }
        if (codeByText[text] == 0) {
            codeByText[text] = analyse(chars, offset, length, analysis) + 1;
        }
        return codeByText[text] - 1;
    }

    /** Joins encoded texts, with the field's gap between them. */
    int join(long[] codes, int from, int to) {
        encoded.discardTail();
        out.int8(TokenFormat.SEPARATOR);
        for (int i = from; i < to; i++) {
            int code = (int) codes[i];
            out.repeat(TokenFormat.SEPARATOR, i == from ? 0 : gap);
            out.raw(out.array(), encoded.start(code) + 1, encoded.length(code) - 1);
        }
        return encoded.internTail();
    }

    boolean isIrregular() {
        return irregular;
    }

    private int analyse(char[] chars, int offset, int length, Analysis analysis) {
        encoded.discardTail();
        out.int8(TokenFormat.SEPARATOR);
        out.repeat(TokenFormat.SEPARATOR, analysis.analyse(chars, offset, length, this));
        return encoded.internTail();
    }

    @Override
    public void accept(char[] token, int length, int positionIncrement) {
        if (positionIncrement == 0) {
            irregular = true;
            out.int8(TokenFormat.STACK);
            out.int8(TokenFormat.SEPARATOR);
        } else if (positionIncrement > 1) {
            out.repeat(TokenFormat.SEPARATOR, positionIncrement - 1);
        }
        boolean plain = length > 0;
        for (int i = 0; i < length; i++) {
            plain &= !TokenFormat.isReserved(token[i]);
        }
        if (plain) {
            out.utf8(token, 0, length);
        } else {
            irregular = true;
            char[] escaped = TokenFormat.escape(new String(token, 0, length)).toCharArray();
            out.utf8(escaped, 0, escaped.length);
        }
        out.int8(TokenFormat.SEPARATOR);
    }
}
