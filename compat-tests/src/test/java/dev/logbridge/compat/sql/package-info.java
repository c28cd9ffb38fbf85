/** SQL over HTTP, and the views that BI tools read. */
@NullMarked
package dev.logbridge.compat.sql;

import org.jspecify.annotations.NullMarked;
