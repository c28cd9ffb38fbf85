/** The HTTP side of SQL: its routes and its text formats. */
@NullMarked
package dev.logbridge.gateway.sql;

import org.jspecify.annotations.NullMarked;
