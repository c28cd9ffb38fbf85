package dev.logbridge.translator.highlight;

/** A token of a field, with offsets into the field's joined values. */
record Token(String term, int position, int start, int end) {}
