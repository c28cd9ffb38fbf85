/** The query language: its tree, and the parsers that build it from JSON and from Lucene strings. */
@NullMarked
package dev.logbridge.dsl.query;

import org.jspecify.annotations.NullMarked;
