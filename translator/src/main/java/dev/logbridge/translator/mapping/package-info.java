/** Mappings: what each field of an index is, and how its values are stored, read and printed. */
@NullMarked
package dev.logbridge.translator.mapping;

import org.jspecify.annotations.NullMarked;
