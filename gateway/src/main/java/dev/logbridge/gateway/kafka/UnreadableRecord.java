package dev.logbridge.gateway.kafka;

/** A record that gives no log. The message is the reason on its dead letter. */
final class UnreadableRecord extends Exception {
    UnreadableRecord(String reason) {
        super(reason, null, false, false);
    }
}
