/** Gives scripts their meaning: compiled to platform expressions for logs, and interpreted for everything else. */
@NullMarked
package dev.logbridge.translator.script;

import org.jspecify.annotations.NullMarked;
