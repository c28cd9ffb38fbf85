/** The stored format: tables, columns, the record of fields, and the catalogue of namespaces. */
@NullMarked
package dev.logbridge.platform.store;

import org.jspecify.annotations.NullMarked;
