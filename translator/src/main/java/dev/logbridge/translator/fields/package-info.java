/** What clients ask about indices and their fields before they search: capabilities, mappings, names and values. */
@NullMarked
package dev.logbridge.translator.fields;

import org.jspecify.annotations.NullMarked;
