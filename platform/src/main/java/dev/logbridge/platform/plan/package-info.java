/** From a query to SQL: the logical phase finds each field's slots, and the physical phase builds the statement. */
@NullMarked
package dev.logbridge.platform.plan;

import org.jspecify.annotations.NullMarked;
