package dev.logbridge.platform.columns;

/** The rows of a segment that hold each value, for values that are numbered from 0 with none left out. */
record RowsByValue(Packed ends, Packed rows) {
    static RowsByValue of(long[] values, int distinct) {
        long[] ends = new long[distinct + 1];
        for (long value : values) {
            ends[(int) value + 1]++;
        }
        for (int value = 1; value <= distinct; value++) {
            ends[value] += ends[value - 1];
        }
        var packedEnds = new Packed(ends);
        long[] rows = new long[values.length];
        for (int row = 0; row < values.length; row++) {
            rows[(int) ends[(int) values[row]]++] = row;
        }
        return new RowsByValue(packedEnds, new Packed(rows));
    }

    long bytes() {
        return ends.bytes() + rows.bytes();
    }

    void keep(RowSet kept, int[] values) {
        var holding = new RowSet(new long[kept.words().length]);
        for (int value : values) {
            for (int at = (int) ends.get(value), end = (int) ends.get(value + 1); at < end; at++) {
                holding.add((int) rows.get(at));
            }
        }
        kept.keep(holding);
    }
}
