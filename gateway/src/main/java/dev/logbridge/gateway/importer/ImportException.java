package dev.logbridge.gateway.importer;

/** Ends the import of a file. The message names the cause and, where there is one, the option that deals with it. */
final class ImportException extends RuntimeException {
    ImportException(String message) {
        super(message);
    }
}
