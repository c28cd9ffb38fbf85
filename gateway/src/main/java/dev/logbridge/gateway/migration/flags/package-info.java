/** The flags that say which side takes an index's writes and answers its reads. */
@NullMarked
package dev.logbridge.gateway.migration.flags;

import org.jspecify.annotations.NullMarked;
