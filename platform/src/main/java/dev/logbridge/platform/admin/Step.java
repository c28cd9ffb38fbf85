package dev.logbridge.platform.admin;

/** One difference between what is declared and what is there. */
public record Step(String description, boolean destroysData) {}
