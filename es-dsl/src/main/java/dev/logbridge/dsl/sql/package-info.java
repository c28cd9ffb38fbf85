/** Elasticsearch's SQL: its requests, and the tree of the statements that Logbridge answers. */
@NullMarked
package dev.logbridge.dsl.sql;

import org.jspecify.annotations.NullMarked;
