package dev.logbridge.gateway.migration.flags;

import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every flag at one moment, the most specific first. */
public record Flags(List<Flag> all) {
    private static final Comparator<Flag> SPECIFICITY = Comparator.comparing(
                    (Flag flag) -> Wildcards.isPattern(flag.pattern()))
            .thenComparing(flag -> -flag.pattern().replace("*", "").length())
            .thenComparing(Flag::pattern);

    public Flags {
        all = all.stream().sorted(SPECIFICITY).toList();
    }

    public Flag of(String index) {
        return of(index, null);
    }

    /** @param stream the data stream that the index backs, whose name it also goes by */
    public Flag of(String index, @Nullable String stream) {
        for (Flag flag : all) {
            if (Flag.covers(flag.pattern(), index) || (stream != null && Flag.covers(flag.pattern(), stream))) {
                return flag;
            }
        }
        return Flag.NONE;
    }

    public Flag of(Index index) {
        return of(index.name(), index.dataStream());
    }

    public Optional<Flag> named(String pattern) {
        return all.stream().filter(flag -> flag.pattern().equals(pattern)).findFirst();
    }

    public boolean anyDual() {
        return all.stream().anyMatch(Flag::dual);
    }

    public boolean anyOnlyClickHouse() {
        return all.stream().anyMatch(Flag::onlyClickHouse);
    }

    /** @param flag null removes the pattern */
    public Flags with(String pattern, @Nullable Flag flag) {
        Stream<Flag> others = all.stream().filter(other -> !other.pattern().equals(pattern));
        return new Flags(Stream.concat(others, Stream.ofNullable(flag)).toList());
    }
}
