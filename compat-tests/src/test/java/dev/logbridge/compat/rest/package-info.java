/** Runs Elasticsearch's own YAML REST tests, from the {@code rest-api-spec} jar. */
@NullMarked
package dev.logbridge.compat.rest;

import org.jspecify.annotations.NullMarked;
