/** The views that BI tools read. */
@NullMarked
package dev.logbridge.platform.views;

import org.jspecify.annotations.NullMarked;
