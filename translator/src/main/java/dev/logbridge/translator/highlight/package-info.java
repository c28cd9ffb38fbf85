/** Marks what a query found in the hits that are returned, as Elasticsearch's unified highlighter does. */
@NullMarked
package dev.logbridge.translator.highlight;

import org.jspecify.annotations.NullMarked;
