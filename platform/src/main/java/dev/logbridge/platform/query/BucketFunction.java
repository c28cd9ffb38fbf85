package dev.logbridge.platform.query;

/** Functions that make the keys of buckets, and the inputs of calculations. */
public enum BucketFunction implements ScalarFunction {
    /** Of a real number. Multiplying values by themselves would pair each with every other. */
    SQUARE,
    /** (number, bound): the number, unless it exceeds the bound. */
    AT_MOST,
    /** A number or a boolean as text. A real number always has a point. */
    TO_TEXT,
    /** In UTF-16 units. */
    TEXT_LENGTH,
    /** Each code point of a text, as a value of its own. */
    CHARACTERS,
    /** (text, part): how often the part occurs. */
    OCCURRENCES,
    /** (address, bits): the first address of its network. */
    NETWORK,
    /** (point, length): the geohash as text. */
    GEOHASH,
    /** (point, zoom): the map tile's column, shifted left by 29 bits, and its row. */
    GEOTILE,
    /** (point, top, left, bottom, right): the point, if it lies in the box. */
    IN_BOX,
    /**
     * (value, index, count): the value, if its hash falls into that partition. Text and addresses hash by 32-bit
     * MurmurHash3 with seed 31, and numbers by Stafford's ninth 64-bit mix.
     */
    IN_PARTITION,
    /** (key, then pairs of a constant key and a constant real number): the number that goes with the key, or 0. */
    LOOK_UP
}
