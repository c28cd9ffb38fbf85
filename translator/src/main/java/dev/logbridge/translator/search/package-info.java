/** Searches and their hits: sorting, paging, fetching, counting, and views that are held between requests. */
@NullMarked
package dev.logbridge.translator.search;

import org.jspecify.annotations.NullMarked;
