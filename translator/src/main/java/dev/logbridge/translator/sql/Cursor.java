package dev.logbridge.translator.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.sql.SqlRequest;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.index.Targets;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Cuts rows into pages, and knows of each whether it is the last. */
final class Cursor {
    /** Small pages share a statement. Reading ahead grows with use, so a cursor that is abandoned costs little. */
    private static final int MAX_READ_AHEAD = 8192;

    private final Rows rows;
    private final Targets targets;
    private final ZoneId zone;
    private final int pageSize;
    private final Deque<List<Value>> ahead = new ArrayDeque<>();
    private long unread;
    private int readSize;
    private int pagesGiven;

    Cursor(Rows rows, Targets targets, ZoneId zone, int pageSize, long limit) {
        this.rows = rows;
        this.targets = targets;
        this.zone = zone;
        this.pageSize = pageSize;
        this.unread = limit;
        this.readSize = pageSize + 1;
    }

    /**
     * @param number of the page, from 0. A client that repeats a request must not be given the page after.
     * @param id what the client is to call this cursor, asked for only if there is another page
     */
    synchronized SqlPage page(int number, SqlRequest.Paging paging, Supplier<String> id) {
        if (number != pagesGiven) {
            throw RequestException.illegalArgument(
                    "this cursor has been used; each reply brings the one for the next page");
        }
        if (ahead.size() <= pageSize && unread > 0) {
            int wanted = (int) Math.min(readSize, unread);
            List<List<Value>> read = rows.read(targets.view().observed(paging.timeout(), QueryListener.NONE), wanted);
            read.stream().limit(unread).forEach(ahead::add);
            unread = read.size() < wanted ? 0 : Math.max(0, unread - read.size());
            readSize = Math.max(readSize, Math.min(MAX_READ_AHEAD, readSize * 4));
        }
        List<List<Value>> page = Stream.generate(ahead::removeFirst)
                .limit(Math.min(pageSize, ahead.size()))
                .toList();
        pagesGiven++;
        return new SqlPage(
                rows.columns(),
                page,
                zone,
                number == 0,
                paging.columnar(),
                ahead.isEmpty() ? null : id.get() + "." + pagesGiven);
    }
}
