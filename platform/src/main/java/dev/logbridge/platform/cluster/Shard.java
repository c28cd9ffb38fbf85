package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The replicas of one shard. One of them serves all reads and writes, so that a search sees every write before it. */
final class Shard {
    private static final Duration REST = Duration.ofSeconds(10);

    private final int number;
    private final Set<Disowned> disowned = ConcurrentHashMap.newKeySet();
    private volatile List<Member> replicas;
    private volatile @Nullable Member current;
    private volatile long restsUntilNanos = System.nanoTime();

    /** An insert whose outcome was never learnt, and whose rows went to another shard. Here they must not stay. */
    record Disowned(int shard, Sql.Name table, long first, long last) {
        static final String KIND = "platform.disowned";

        static Disowned parse(String key) {
            String[] parts = key.split(" ");
            return new Disowned(
                    Integer.parseInt(parts[0]),
                    new Sql.Name(parts[1]),
                    Long.parseLong(parts[2]),
                    Long.parseLong(parts[3]));
        }

        String key() {
            return shard + " " + table.name() + " " + first + " " + last;
        }
    }

    Shard(int number, List<Member> replicas) {
        this.number = number;
        this.replicas = List.copyOf(replicas);
    }

    int number() {
        return number;
    }

    List<Member> replicas() {
        return replicas;
    }

    void consistOf(List<Member> members) {
        replicas = List.copyOf(members);
    }

    Set<Disowned> disowned() {
        return disowned;
    }

    Optional<Member> serving() {
        return Optional.ofNullable(current).filter(Member::isAdmitted);
    }

    /** For a shard that is full, or behind with its merges. It is still read. */
    void rest() {
        restsUntilNanos = System.nanoTime() + REST.toNanos();
    }

    /** The first shard counts even while it is down, because nothing can be written without it. */
    boolean takesLogs() {
        return (number == 0 || serving().isPresent()) && System.nanoTime() - restsUntilNanos >= 0;
    }

    Member require() {
        return serving()
                .orElseThrow(() -> new PlatformException(
                        PlatformException.Kind.UNAVAILABLE,
                        "a shard is down; "
                                + replicas.stream().map(Member::trouble).collect(Collectors.joining("; "))));
    }

    void serveFrom(@Nullable Member member) {
        current = member;
    }
}
