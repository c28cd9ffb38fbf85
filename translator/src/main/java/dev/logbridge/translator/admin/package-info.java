/** Index management: creation, aliases, templates, data streams, settings and retention. */
@NullMarked
package dev.logbridge.translator.admin;

import org.jspecify.annotations.NullMarked;
