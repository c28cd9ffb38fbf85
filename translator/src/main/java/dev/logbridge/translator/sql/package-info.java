/** Answers Elasticsearch's SQL with the platform's three queries. */
@NullMarked
package dev.logbridge.translator.sql;

import org.jspecify.annotations.NullMarked;
