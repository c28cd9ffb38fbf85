/** Ingest pipelines, which rewrite a document before it is stored. */
@NullMarked
package dev.logbridge.translator.ingest;

import org.jspecify.annotations.NullMarked;
