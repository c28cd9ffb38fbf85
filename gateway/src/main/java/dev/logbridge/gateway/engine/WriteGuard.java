package dev.logbridge.gateway.engine;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Keeps the engine from ignoring a write that failed. Unlike ClickHouse's server, chDB's build drops the error, so on a
 * full disk an insert or a merge would succeed with files cut short, and the merge would then delete its sound inputs.
 *
 * <p>The library's calls of {@code write} are pointed at a few instructions that wait while the disk is full, and end
 * the process on any other fault of the disk, which is as safe as a crash. They cannot be Java: the engine also writes
 * from signal handlers and from fibers, where the JVM must not be entered.
 */
@SuppressWarnings("restricted")
final class WriteGuard {
    /** For x86-64. The addresses of {@link #CALLED} follow at byte 128. */
    private static final String CODE = """
            57 56 52                    push the arguments
            48 8b 14 24                 again: load the length,
            48 8b 74 24 08                the bytes
            48 8b 7c 24 10                and the descriptor
            ff 15 69 00 00 00           call write
            48 83 f8 ff 75 2c           done if it succeeded
            83 7c 24 10 02 76 25        done if it was to the engine's log
            ff 15 5e 00 00 00 8b 38     load errno
            83 ff 1c 74 1d              wait if ENOSPC
            83 ff 7a 74 18              wait if EDQUOT
            83 ff 05 74 20              exit if EIO
            83 ff 1b 74 1b              exit if EFBIG
            83 ff 1e 74 16              exit if EROFS
            48 83 c8 ff                 pass on any other error, such as a pipe's
            48 83 c4 18 c3              done: return
            bf a0 86 01 00              wait: for 100 ms,
            ff 15 37 00 00 00 eb a8       call usleep, and try again
            ff 15 37 00 00 00           exit: call _exit, with errno as the status
            """;

    private static final List<String> CALLED = List.of("write", "__errno_location", "usleep", "_exit");
    private static final int CALLED_AT = 128;

    private static final long PAGE = 4096;
    private static final int READ_WRITE = 3;
    private static final int READ_EXECUTE = 5;
    private static final int PRIVATE_ANONYMOUS = 0x22;
    private static final int RTLD_LAZY = 1;
    private static final int RTLD_DI_LINKMAP = 2;

    // Tags of ELF's dynamic section, and the size of both a relocation and a symbol.
    private static final long DT_PLTRELSZ = 2;
    private static final long DT_STRTAB = 5;
    private static final long DT_SYMTAB = 6;
    private static final long DT_JMPREL = 23;
    private static final int ENTRY_BYTES = 24;

    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private WriteGuard() {}

    static boolean isAvailable() {
        return System.getProperty("os.name").equals("Linux")
                && System.getProperty("os.arch").equals("amd64");
    }

    /** For a library that is loaded and not yet running. */
    static void install(Path library) throws Throwable {
        // SELinux may forbid running code from the heap.
        MemorySegment code = MEMORY.asSlice(call("mmap", 0, PAGE, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0), PAGE);
        byte[] instructions = HexFormat.of()
                .parseHex(CODE.lines()
                        .map(line -> line.substring(0, line.indexOf("  ")).replace(" ", ""))
                        .collect(Collectors.joining()));
        code.copyFrom(MemorySegment.ofArray(instructions));
        for (int i = 0; i < CALLED.size(); i++) {
            code.set(ValueLayout.ADDRESS, CALLED_AT + 8L * i, libc(CALLED.get(i)));
        }
        protect(code.address(), READ_EXECUTE);
        long slot = slotOfWrite(library);
        protect(slot & -PAGE, READ_WRITE);
        MEMORY.set(ValueLayout.JAVA_LONG, slot, code.address());
    }

    /** Where the library looks up the address of {@code write}. */
    private static long slotOfWrite(Path library) throws Throwable {
        MemorySegment linkMap = Arena.global().allocate(ValueLayout.ADDRESS);
        long handle =
                call("dlopen", Arena.global().allocateFrom(library.toString()).address(), RTLD_LAZY);
        if (handle == 0 || (int) call("dlinfo", handle, RTLD_DI_LINKMAP, linkMap.address()) != 0) {
            throw new IllegalStateException("Cannot inspect " + library);
        }
        long loaded = word(linkMap.address());
        var dynamic = new HashMap<Long, Long>();
        for (long entry = word(loaded + 16); word(entry) != 0; entry += 16) {
            dynamic.put(word(entry), word(entry + 8));
        }
        long relocations = dynamic.getOrDefault(DT_JMPREL, 0L);
        for (long at = 0; at < dynamic.getOrDefault(DT_PLTRELSZ, 0L); at += ENTRY_BYTES) {
            long symbol = dynamic.getOrDefault(DT_SYMTAB, 0L) + (word(relocations + at + 8) >>> 32) * ENTRY_BYTES;
            long name = dynamic.getOrDefault(DT_STRTAB, 0L) + MEMORY.get(ValueLayout.JAVA_INT, symbol);
            if (MEMORY.getString(name).equals("write")) {
                return word(loaded) + word(relocations + at);
            }
        }
        throw new IllegalStateException(
                library + " does not call write() as chDB does, so its writes cannot be checked");
    }

    private static void protect(long page, int access) throws Throwable {
        if ((int) call("mprotect", page, PAGE, access) != 0) {
            throw new IllegalStateException("This system does not let the engine's writes be checked: mprotect failed");
        }
    }

    private static long call(String function, long... arguments) throws Throwable {
        MemoryLayout[] words = new MemoryLayout[arguments.length];
        Arrays.fill(words, ValueLayout.JAVA_LONG);
        return (long) Linker.nativeLinker()
                .downcallHandle(libc(function), FunctionDescriptor.of(ValueLayout.JAVA_LONG, words))
                .invokeWithArguments(Arrays.stream(arguments).boxed().toList());
    }

    private static MemorySegment libc(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }

    private static long word(long address) {
        return MEMORY.get(ValueLayout.JAVA_LONG, address);
    }
}
