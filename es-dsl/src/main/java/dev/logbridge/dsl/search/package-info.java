/** Search requests: what to match, how to sort and page, and what each hit carries. */
@NullMarked
package dev.logbridge.dsl.search;

import org.jspecify.annotations.NullMarked;
