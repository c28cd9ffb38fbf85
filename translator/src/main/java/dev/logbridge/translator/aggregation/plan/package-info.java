/** What bucket and metric aggregations share: the nodes of a plan, their statements and their values. */
@NullMarked
package dev.logbridge.translator.aggregation.plan;

import org.jspecify.annotations.NullMarked;
