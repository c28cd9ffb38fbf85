/** Loads files of logs into a running gateway, through its bulk API. */
@NullMarked
package dev.logbridge.gateway.importer;

import org.jspecify.annotations.NullMarked;
