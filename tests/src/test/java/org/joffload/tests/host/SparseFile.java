package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file of ints that takes no room: all are 0 but the first and the last. */
record SparseFile(Path path, int count) {
    static final int FIRST = 11;
    static final int LAST = 22;
    static final int INTS_IN_3_GIB = 3 << 28;

    static SparseFile create(Path folder, int count) throws IOException {
        Path path = folder.resolve("ints");
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, SPARSE, READ, WRITE);
                Arena arena = Arena.ofConfined()) {
            MemorySegment ints = file.map(FileChannel.MapMode.READ_WRITE, 0, (long) count * Integer.BYTES, arena);
            ints.setAtIndex(JAVA_INT, 0, FIRST);
            ints.setAtIndex(JAVA_INT, count - 1, LAST);
        }
        return new SparseFile(path, count);
    }

    MemorySegment mapReadOnly(Arena arena) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
        }
    }

    void truncate() throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.truncate(0);
        }
    }
}
