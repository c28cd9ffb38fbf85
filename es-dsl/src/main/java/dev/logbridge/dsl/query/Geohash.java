package dev.logbridge.dsl.query;

/** A cell of the grid that halves longitude and latitude in turn, five times per character. */
record Geohash(double south, double west, double north, double east) {
    private static final String DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final int MAX_LENGTH = 12;
    private static final Geohash WORLD = new Geohash(-90, -180, 90, 180);

    static Geohash parse(String hash) {
        if (hash.isEmpty()) {
            throw GeoPoint.invalid("empty geohash");
        }
        Geohash cell = WORLD;
        for (int i = 0; i < Math.min(hash.length(), MAX_LENGTH); i++) {
            int digit = DIGITS.indexOf(hash.charAt(i));
            if (digit < 0) {
                throw GeoPoint.invalid("unsupported symbol [" + hash.charAt(i) + "] in geohash [" + hash + "]");
            }
            for (int bit = 0; bit < 5; bit++) {
                cell = cell.half(i * 5 + bit, (digit & (16 >> bit)) != 0);
            }
        }
        return cell;
    }

    static String of(GeoPoint point, int length) {
        var hash = new StringBuilder();
        Geohash cell = WORLD;
        int digit = 0;
        for (int step = 0; step < length * 5; step++) {
            Geohash upper = cell.half(step, true);
            boolean inUpper = step % 2 == 0 ? point.lon() >= upper.west : point.lat() >= upper.south;
            cell = cell.half(step, inUpper);
            digit = (digit << 1 | (inUpper ? 1 : 0)) & 31;
            if (step % 5 == 4) {
                hash.append(DIGITS.charAt(digit));
            }
        }
        return hash.toString();
    }

    private Geohash half(int step, boolean upper) {
        if (step % 2 == 0) {
            double middle = (west + east) / 2;
            return new Geohash(south, upper ? middle : west, north, upper ? east : middle);
        }
        double middle = (south + north) / 2;
        return new Geohash(upper ? middle : south, west, upper ? north : middle, east);
    }
}
