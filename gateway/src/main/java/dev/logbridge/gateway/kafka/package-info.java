/** Takes logs from Kafka, each exactly once. */
@NullMarked
package dev.logbridge.gateway.kafka;

import org.jspecify.annotations.NullMarked;
