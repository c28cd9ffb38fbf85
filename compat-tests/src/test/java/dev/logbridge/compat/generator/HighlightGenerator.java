package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Text queries with the highlighter's options. */
final class HighlightGenerator implements RequestGenerator {
    @Override
    public ObjectNode request(Dice dice, Schema schema) {
        ObjectNode request = Dice.object().put("_source", false).put("size", 100);
        request.putArray("sort").add(Schema.SEQUENCE);
        for (int clauses = dice.between(1, 3); clauses > 0; clauses--) {
            Field field = schema.named(dice.oneOf("message", "title", "title.keyword", "tag", "level"));
            request.withArray("/query/bool/should")
                    .addObject()
                    .withObjectProperty(dice.oneOf("match", "match", "match_phrase"))
                    .put(field.name(), field.value(dice).asText());
        }
        ObjectNode highlight = request.putObject("highlight");
        highlight.putObject("fields").putObject(dice.oneOf("t*", "*e*l", "message", "title*"));
        dice.maybe(0.8, () -> highlight.put("fragment_size", dice.oneOf(0, 3, 10, 25, Integer.MAX_VALUE)));
        dice.maybe(0.3, () -> highlight.put("number_of_fragments", dice.between(0, 3)));
        dice.maybe(0.2, () -> highlight.put("no_match_size", dice.between(1, 20)));
        dice.maybe(0.2, () -> highlight.put("require_field_match", false));
        dice.maybe(0.2, () -> highlight.put("encoder", "html"));
        return request;
    }
}
