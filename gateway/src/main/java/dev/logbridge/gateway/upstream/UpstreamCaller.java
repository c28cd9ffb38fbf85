package dev.logbridge.gateway.upstream;

import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Right;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A caller whose rights are the upstream's privileges. Those are finer than rights, so which of them a right stands
 * for depends on what the request does.
 */
public final class UpstreamCaller implements Caller {
    public enum Use {
        /** Searches, gets and field capabilities. */
        READ("write", "read", "view_index_metadata"),
        /** Writes that can only add logs. */
        CREATE("create_doc", "create_doc", "create"),
        /** Writes that may also replace logs. */
        REPLACE("create", "create"),
        UPDATE("index", "index"),
        /** Any write. */
        WRITE("write", "write"),
        /** Mappings, settings and aliases. */
        DEFINITION("write", "view_index_metadata"),
        /** Sizes and counts. */
        STATISTICS("write", "monitor");

        private final String toWrite;
        private final List<String> toDescribe;

        Use(String toWrite, String... toDescribe) {
            this.toWrite = toWrite;
            this.toDescribe = List.of(toDescribe);
        }
    }

    private final Privileges privileges;
    private final String name;
    private final Use use;
    private final Set<String> unwritable;

    UpstreamCaller(Privileges privileges, String name, Use use, Set<String> unwritable) {
        this.privileges = privileges;
        this.name = name;
        this.use = use;
        this.unwritable = unwritable;
    }

    /** @param unwritable names that a write would have to create, and may not */
    public static Caller narrow(Caller caller, Use use, Set<String> unwritable) {
        return caller instanceof UpstreamCaller known
                ? new UpstreamCaller(known.privileges, known.name, use, unwritable)
                : caller;
    }

    /** Whether any change of the caller's to this index could succeed. */
    public static boolean mayChange(Caller caller, String index) {
        return !(caller instanceof UpstreamCaller known)
                || Stream.of("create_doc", "create", "index", "write", "manage")
                        .anyMatch(privilege -> known.privileges.has(privilege, index));
    }

    /** Whether a write of the caller's may bring a new index into being. */
    public static boolean mayCreate(Caller caller, String index) {
        return !(caller instanceof UpstreamCaller known)
                || known.privileges.has("auto_configure", index)
                || known.privileges.has("create_index", index);
    }

    /** Whether the upstream would show the caller a part of this index, which only the upstream can pick out. */
    public static boolean seesPartOf(Caller caller, String index) {
        return caller instanceof UpstreamCaller known
                && known.privileges.has("read", index)
                && known.privileges.isNarrowed(index);
    }

    /** Without the realm and the key. */
    public String user() {
        return name.substring(0, name.lastIndexOf('@'));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean may(Right right, String index) {
        return switch (right) {
            case READ -> privileges.has("read", index) && !privileges.isNarrowed(index);
            case WRITE ->
                (privileges.has(use.toWrite, index) || (use == Use.CREATE && privileges.has("create", index)))
                        && !unwritable.contains(index)
                        && (onlyPuts() || !seesPartOf(this, index));
            case ADMIN -> privileges.has("manage", index);
            case DESCRIBE ->
                use.toDescribe.stream().anyMatch(privilege -> privileges.has(privilege, index))
                        && (onlyPuts() || !seesPartOf(this, index));
        };
    }

    @Override
    public boolean mayReplace(String index) {
        return use != Use.CREATE || privileges.has(Use.REPLACE.toWrite, index);
    }

    /** An update reads what is stored, so Elasticsearch denies it to a caller who may not see all of it. */
    private boolean onlyPuts() {
        return use == Use.CREATE || use == Use.REPLACE;
    }

    @Override
    public void expect(Collection<String> indices) {
        privileges.learn(indices);
    }

    /** Templates and pipelines need more than the upstream's {@code monitor}. */
    @Override
    public boolean mayMonitor() {
        return privileges.hasOnCluster("manage");
    }

    /** Reports quote logs of any index, so this is for those who could grant themselves any privilege. */
    @Override
    public boolean mayManage() {
        return privileges.hasOnCluster("all");
    }
}
