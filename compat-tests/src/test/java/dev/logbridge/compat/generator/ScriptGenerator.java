package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Well-typed Painless over fields that may be missing, as script fields and script queries. */
final class ScriptGenerator implements RequestGenerator {
    @Override
    public ObjectNode request(Dice dice, Schema schema) {
        var terms = new Terms(dice);
        ObjectNode request = Dice.object().put("_source", false).put("size", 100);
        request.putArray("sort").add(Schema.SEQUENCE);
        if (dice.chance(0.3)) {
            request.withObject("/query/script").put("script", terms.truth(3));
        } else {
            request.withObject("/script_fields/value")
                    .put("script", dice.oneOf(terms.whole(3), terms.number(3), terms.text(3)));
        }
        return request;
    }

    private record Terms(Dice dice) {
        String whole(int depth) {
            return switch (dice.between(0, depth == 0 ? 3 : 9)) {
                case 0 -> dice.oneOf("0", "3", "-7", "2147483647", "1000L", "doc['tag'].size()", "doc['bytes'].length");
                case 1, 2 -> read(dice.oneOf("bytes", "count", "host.cores"), "", "5L");
                case 3 ->
                    "doc['@timestamp'].value"
                            + dice.oneOf("", ".withZoneSameInstant(ZoneId.of('America/New_York'))")
                            + dice.oneOf(".hour", ".minute", ".dayOfYear", ".year", ".toEpochSecond()");
                case 4, 5 -> binary(whole(depth - 1), whole(depth - 1), "+", "-", "*", "&", "|", "^", "<<", ">>>");
                case 6 -> binary(whole(depth - 1), dice.oneOf("3", "-4", "1000L"), "/", "%");
                case 7 -> "((" + dice.oneOf("int", "long") + ") " + number(depth - 1) + ")";
                case 8 -> text(depth - 1) + dice.oneOf(".length()", ".indexOf('a')", ".lastIndexOf('e')");
                default -> choice(depth, whole(depth - 1), whole(depth - 1));
            };
        }

        String number(int depth) {
            return switch (dice.between(0, depth == 0 ? 2 : 6)) {
                case 0 -> dice.oneOf("0.5", "1.5f", "1e10", "0.0");
                case 1, 2 -> read(dice.oneOf("ratio", "load"), "", "2.5");
                case 3, 4 -> binary(dice.oneOf(whole(depth - 1), number(depth - 1)), number(depth - 1), "+", "-", "*");
                case 5 -> "Math." + dice.oneOf("abs", "floor", "ceil", "sqrt") + "(" + number(depth - 1) + " / 3.0)";
                default -> choice(depth, number(depth - 1), number(depth - 1));
            };
        }

        String text(int depth) {
            return switch (dice.between(0, depth == 0 ? 2 : 6)) {
                case 0 -> dice.oneOf("''", "'a'", "' É '");
                case 1, 2 -> read(dice.oneOf("tag", "level", "host.name"), "", "'-'");
                case 3, 4 ->
                    binary(text(depth - 1), dice.oneOf(text(depth - 1), whole(depth - 1), truth(depth - 1)), "+");
                case 5 -> text(depth - 1) + dice.oneOf(".trim()", ".toLowerCase()", ".replace('a', 'xy')");
                default -> choice(depth, text(depth - 1), text(depth - 1));
            };
        }

        String truth(int depth) {
            return switch (dice.between(0, depth == 0 ? 1 : 6)) {
                case 0 -> read("ok", "", "false");
                case 1 -> read("seen", ".isBefore(doc['@timestamp'].value)", "true");
                case 2, 3 -> binary(whole(depth - 1), dice.oneOf(whole(depth - 1), number(depth - 1)), "<", ">=", "==");
                case 4 -> text(depth - 1) + dice.oneOf(".contains(", ".startsWith(", ".equals(") + text(0) + ")";
                case 5 -> "(!" + truth(depth - 1) + ")";
                default -> binary(truth(depth - 1), truth(depth - 1), "&&", "||");
            };
        }

        private String read(String field, String member, String fallback) {
            String values = "doc['" + field + "']";
            return "(" + values + dice.oneOf(".empty", ".size() == 0") + " ? " + fallback + " : " + values + ".value"
                    + member + ")";
        }

        private String binary(String left, String right, String... operators) {
            return "(" + left + " " + dice.oneOf(operators) + " " + right + ")";
        }

        private String choice(int depth, String then, String otherwise) {
            return "(" + truth(depth - 1) + " ? " + then + " : " + otherwise + ")";
        }
    }
}
