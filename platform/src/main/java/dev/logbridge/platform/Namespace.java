package dev.logbridge.platform;

/** A tenant's logs. An id is never used twice, so a name that is deleted and created again starts empty. */
public record Namespace(int id, String name) {}
