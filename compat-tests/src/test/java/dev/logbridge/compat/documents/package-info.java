/** Guarantees of the document API that a case file cannot express: races, restarts and recorded sessions. */
@NullMarked
package dev.logbridge.compat.documents;

import org.jspecify.annotations.NullMarked;
