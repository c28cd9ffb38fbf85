/** The log platform's entry point, and the types that its write and read sides share. */
@NullMarked
package dev.logbridge.platform;

import org.jspecify.annotations.NullMarked;
