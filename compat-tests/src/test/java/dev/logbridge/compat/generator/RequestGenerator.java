package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Makes search bodies. All of its choices must come from the dice, so that a seed repeats a run. */
@FunctionalInterface
public interface RequestGenerator {
    ObjectNode request(Dice dice, Schema schema);
}
