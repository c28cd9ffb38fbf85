/** What every request parser shares: strict JSON reading and Elasticsearch's error model. */
@NullMarked
package dev.logbridge.dsl;

import org.jspecify.annotations.NullMarked;
