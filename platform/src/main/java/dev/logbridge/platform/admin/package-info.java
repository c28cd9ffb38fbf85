/** The state that an operator declares, and the steps that take the store there. */
@NullMarked
package dev.logbridge.platform.admin;

import org.jspecify.annotations.NullMarked;
