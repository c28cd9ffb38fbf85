/** One search over several regions, each a Logbridge of its own. Regions answer platform queries, never searches. */
@NullMarked
package dev.logbridge.translator.region;

import org.jspecify.annotations.NullMarked;
