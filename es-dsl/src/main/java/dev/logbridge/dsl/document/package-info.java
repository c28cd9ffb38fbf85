/** Requests that write or read single documents, alone or in bulk. */
@NullMarked
package dev.logbridge.dsl.document;

import org.jspecify.annotations.NullMarked;
