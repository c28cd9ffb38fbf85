package dev.logbridge.translator.access;

import java.util.Collection;

/** Whom a request is served for. Several threads may ask at once. */
public interface Caller {
    /** Logbridge's own upkeep, and everybody on a gateway that has no users. */
    Caller UNRESTRICTED = new Caller() {
        @Override
        public String name() {
            return "_system";
        }

        @Override
        public boolean may(Right right, String index) {
            return true;
        }

        @Override
        public boolean mayMonitor() {
            return true;
        }

        @Override
        public boolean mayManage() {
            return true;
        }
    };

    /** Unique among callers: scrolls, points in time, asynchronous searches and tasks belong to it. */
    String name();

    /** @param index the name of a concrete index or a data stream, or a name that nothing has yet */
    boolean may(Right right, String index);

    /** Whether a caller who may write to this index may also put a log in the place of a stored one. */
    default boolean mayReplace(String index) {
        return true;
    }

    /** Is told each name that a write goes to once pipelines and scripts have run, and throws to refuse it. */
    default void admitWrite(String name) {}

    /** Announces that {@link #may} is about to be asked of these, for a caller whose rights are kept elsewhere. */
    default void expect(Collection<String> indices) {}

    /** Whether they may read what all indices share: templates, pipelines, policies, metrics and tuning. */
    boolean mayMonitor();

    /** Whether they may change what all indices share. */
    boolean mayManage();
}
