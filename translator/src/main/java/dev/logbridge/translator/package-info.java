/** What every translated API shares: replies and their style. */
@NullMarked
package dev.logbridge.translator;

import org.jspecify.annotations.NullMarked;
