/** The typed SQL tree, and the one renderer that turns it into text. */
@NullMarked
package dev.logbridge.platform.sql;

import org.jspecify.annotations.NullMarked;
