/** Drives OpenSearch Dashboards in a browser. */
@NullMarked
package dev.logbridge.compat.ui;

import org.jspecify.annotations.NullMarked;
