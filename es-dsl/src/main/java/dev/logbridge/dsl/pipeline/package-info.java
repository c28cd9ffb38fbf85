/** The syntax of pipeline aggregations. */
@NullMarked
package dev.logbridge.dsl.pipeline;

import org.jspecify.annotations.NullMarked;
