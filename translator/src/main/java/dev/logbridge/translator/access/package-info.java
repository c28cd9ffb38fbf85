/** Who is asking, and what they may do to which index. */
@NullMarked
package dev.logbridge.translator.access;

import org.jspecify.annotations.NullMarked;
