package dev.logbridge.gateway.engine;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The child process. It uses nothing but the JDK, so that it starts at once and stays small. */
@SuppressWarnings("restricted")
final class EngineMain {
    private static final Linker LINKER = Linker.nativeLinker();

    private EngineMain() {}

    /** @param args the library, a lock file, then ClickHouse's own command line */
    public static void main(String[] args) throws Throwable {
        // A session of its own keeps the terminal's Ctrl-C away until the gateway has finished writing.
        function(LINKER.defaultLookup(), "setsid", FunctionDescriptor.of(ValueLayout.JAVA_INT))
                .invoke();
        Thread.ofPlatform().daemon().start(EngineMain::exitWithParent);
        try (FileChannel lock =
                FileChannel.open(Path.of(args[1]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            // The engine of a gateway that was just killed may need a moment to go.
            lock.lock();
            System.err.println(run(Path.of(args[0]), List.of(args).subList(2, args.length)));
            exit(1);
        }
    }

    /** Returns only if ClickHouse fails, with its message. */
    private static String run(Path library, List<String> commandLine) throws Throwable {
        Arena arena = Arena.global();
        SymbolLookup chdb = SymbolLookup.libraryLookup(library, arena);
        if (WriteGuard.isAvailable()) {
            WriteGuard.install(library);
        }
        MemorySegment argv = arena.allocate(ValueLayout.ADDRESS, commandLine.size() + 1);
        for (int i = 0; i < commandLine.size(); i++) {
            argv.setAtIndex(ValueLayout.ADDRESS, i, arena.allocateFrom(commandLine.get(i)));
        }
        var query = FunctionDescriptor.of(ValueLayout.ADDRESS, ValueLayout.JAVA_INT, ValueLayout.ADDRESS);
        var result = (MemorySegment) function(chdb, "chdb_query_cmdline", query).invoke(commandLine.size(), argv);
        var errorOf = FunctionDescriptor.of(ValueLayout.ADDRESS, ValueLayout.ADDRESS);
        var error = (MemorySegment) function(chdb, "chdb_result_error", errorOf).invoke(result);
        return error.address() == 0
                ? "ClickHouse stopped"
                : error.reinterpret(Long.MAX_VALUE).getString(0);
    }

    /** The pipe closes when the gateway closes it or dies, however it dies. */
    private static void exitWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Lost the gateway: " + e);
        }
        exit(0);
    }

    /** Skips the library's exit handlers, which crash beside running threads. Acknowledged writes are on disk. */
    private static void exit(int status) {
        try {
            function(LINKER.defaultLookup(), "_exit", FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT))
                    .invoke(status);
        } catch (Throwable _) {
            Runtime.getRuntime().halt(status);
        }
    }

    private static MethodHandle function(SymbolLookup library, String name, FunctionDescriptor signature) {
        return LINKER.downcallHandle(library.findOrThrow(name), signature);
    }
}
