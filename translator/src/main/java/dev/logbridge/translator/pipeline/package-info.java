/** Pipeline aggregations, which work on finished results. */
@NullMarked
package dev.logbridge.translator.pipeline;

import org.jspecify.annotations.NullMarked;
