/** Tests of the product as a whole: its modules, its start-up and its crashes. */
@NullMarked
package dev.logbridge.compat.operation;

import org.jspecify.annotations.NullMarked;
