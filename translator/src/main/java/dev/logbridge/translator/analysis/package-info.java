/** Elasticsearch's analyzers, tokenizers and filters, built from Lucene's parts. */
@NullMarked
package dev.logbridge.translator.analysis;

import org.jspecify.annotations.NullMarked;
