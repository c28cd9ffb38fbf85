package dev.logbridge.platform.store;

/** How a column's strings are stored. It changes no answer. */
public enum Coding {
    DICTIONARY,
    PLAIN,

    /** Plain, for analysed texts that are ids or names rather than prose, which are seldom scanned. */
    BRIEF
}
