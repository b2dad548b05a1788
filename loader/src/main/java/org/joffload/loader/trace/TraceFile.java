package org.joffload.loader.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.time.Duration;
import org.joffload.OffloadException;
import org.joffload.loader.support.Log;
import org.joffload.loader.support.Threads;
import org.jspecify.annotations.Nullable;

/**
 * A JSON document that grows by events. Each write ends it anew, so it can be opened while the application runs, and
 * after that was killed. It is not a channel, which an interrupt of any caller would close.
 */
final class TraceFile {
    static final long MAX_BYTES = 1L << 30;

    // With no displayTimeUnit, which some versions of Perfetto take for the unit of the timestamps.
    private static final byte[] START = "{\"traceEvents\":[".getBytes(UTF_8);
    private static final byte[] END = "\n]}\n".getBytes(UTF_8);
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Duration MAX_DELAY = Duration.ofMillis(500);

    private final long maxBytes;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private Path path;
    private int users;
    private @Nullable RandomAccessFile file;
    // Where END starts.
    private long length;
    private @Nullable Thread flusher;
    private boolean isStopped;

    TraceFile(Path path, long maxBytes) {
        this.path = path;
        this.maxBytes = maxBytes;
    }

    /** Each call needs its {@link #close}. */
    synchronized void open() {
        if (users == 0) {
            try {
                file = openAlone();
                // Only what this JVM has written is kept.
                if (length == 0 || file.length() != length + END.length) {
                    length = START.length;
                    isStopped = false;
                }
                // An older trace stays until there is an event to replace it with.
                if (file.length() == 0) {
                    clear(file);
                }
            } catch (IOException e) {
                closeFile();
                throw new OffloadException("cannot write OFFLOAD_PROFILE=" + path + ": " + e.getMessage(), e);
            }
        }
        users++;
    }

    synchronized void add(byte[] event) {
        if (isStopped) {
            return;
        }
        if (length + buffer.size() + event.length > maxBytes) {
            flush();
            stop("it has reached its limit of " + maxBytes + " bytes");
            return;
        }
        if (length + buffer.size() > START.length) {
            buffer.write(',');
        }
        buffer.write('\n');
        buffer.writeBytes(event);
        if (buffer.size() >= BUFFER_BYTES) {
            flush();
        } else if (flusher == null) {
            flusher = Threads.daemon("joffload-trace").start(this::flushSoon);
        }
    }

    synchronized void close() {
        flush();
        if (--users == 0) {
            closeFile();
            if (flusher != null) {
                flusher.interrupt();
            }
        }
    }

    /** Processes often share their environment, as Spark's executors do. */
    private RandomAccessFile openAlone() throws IOException {
        RandomAccessFile wanted = new RandomAccessFile(path.toFile(), "rw");
        if (!isTaken(wanted)) {
            return wanted;
        }
        wanted.close();
        Path taken = path;
        String name = String.valueOf(taken.getFileName());
        path = taken.resolveSibling(
                name.replaceFirst("(\\.[^.]*)?$", "-" + ProcessHandle.current().pid() + "$1"));
        Log.warn("another process is writing " + taken + ", so this trace goes to " + path);
        return openAlone();
    }

    private static boolean isTaken(RandomAccessFile file) {
        try {
            return file.getChannel().tryLock() == null;
        } catch (OverlappingFileLockException inThisJvm) {
            return true;
        } catch (IOException noLocksHere) {
            return false;
        }
    }

    private void flushSoon() {
        try {
            Thread.sleep(MAX_DELAY);
        } catch (InterruptedException closed) {
            // It may have been opened again since.
        }
        synchronized (this) {
            flusher = null;
            flush();
        }
    }

    private void flush() {
        if (file == null || buffer.size() == 0) {
            return;
        }
        int added = buffer.size();
        buffer.writeBytes(END);
        try {
            if (length == START.length) {
                clear(file);
            }
            file.seek(length);
            file.write(buffer.toByteArray());
            length += added;
        } catch (IOException e) {
            stop(String.valueOf(e.getMessage()));
            dropPartialWrite(file);
        } finally {
            buffer.reset();
        }
    }

    private static void clear(RandomAccessFile file) throws IOException {
        file.setLength(0);
        file.write(START);
        file.write(END);
    }

    private void dropPartialWrite(RandomAccessFile damaged) {
        try {
            damaged.setLength(length);
            damaged.seek(length);
            damaged.write(END);
        } catch (IOException e) {
            Log.warn("the trace in " + path + " may be cut short: " + e.getMessage());
        }
    }

    private void stop(String reason) {
        isStopped = true;
        Log.warn("nothing more is added to the trace in " + path + ": " + reason);
    }

    private void closeFile() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            Log.warn("could not close " + path + ": " + e.getMessage());
        }
        file = null;
    }
}
