/** Writing and reading documents: bulk, single, and by query. */
@NullMarked
package dev.logbridge.translator.document;

import org.jspecify.annotations.NullMarked;
