package dev.logbridge.platform.admin;

/** The store cannot be taken to a declared state. Nothing has been changed. */
public final class DeclarationException extends RuntimeException {
    DeclarationException(String message) {
        super(message);
    }
}
