/** The immutable tree of aggregation results, which writes itself as Elasticsearch's JSON. */
@NullMarked
package dev.logbridge.translator.aggregation.result;

import org.jspecify.annotations.NullMarked;
