package org.joffload.loader.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes Chrome's trace events. Its processes stand for groups of rows, and its threads for rows. The runtimes of one
 * JVM that name the same file add to one trace, whether they run together or in turn.
 */
final class Trace {
    record Group(int id) {}

    record Row(Group group, int id) {}

    private interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private static final JsonFactory JSON = new JsonFactory();
    private static final Map<Path, Trace> BY_FILE = new ConcurrentHashMap<>();

    private final TraceFile file;
    private final long origin = System.nanoTime();
    private final AtomicInteger lastId = new AtomicInteger();

    private Trace(Path path) {
        file = new TraceFile(path, TraceFile.MAX_BYTES);
    }

    /** Each call needs its {@link #close}. */
    static Trace open(Path path) {
        Trace trace = BY_FILE.computeIfAbsent(path.normalize(), Trace::new);
        trace.file.open();
        return trace;
    }

    Group addGroup(String name) {
        Group group = new Group(lastId.incrementAndGet());
        name("process_name", new Row(group, group.id()), name);
        return group;
    }

    Row addRow(Group group, String name) {
        Row row = new Row(group, lastId.incrementAndGet());
        name("thread_name", row, name);
        return row;
    }

    /** The start is by {@link System#nanoTime}. */
    void addSlice(Row row, Activity activity, long start, long nanos) {
        write("X", Math.max(0, start - origin), activity.name(), row, activity.details(), json -> {
            json.writeStringField("cat", activity.category());

            json.writeNumberField("dur", microseconds(nanos));
        });
    }

    void close() {
        file.close();
    }

    private void name(String what, Row row, String name) {
        write("M", 0, what, row, Map.of("name", name), _ -> {});
    }

    private void write(String phase, long time, String name, Row row, Map<String, Object> arguments, Fields more) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            json.writeStartObject();
            // First, because Perfetto searches for it with a reader that knows few escapes.
            json.writeNumberField("ts", microseconds(time));
            json.writeStringField("name", wellFormed(name));
            json.writeStringField("ph", phase);
            json.writeNumberField("pid", row.group().id());
            json.writeNumberField("tid", row.id());
            more.write(json);
            json.writeObjectFieldStart("args");
            for (Map.Entry<String, Object> argument : new TreeMap<>(arguments).entrySet()) {
                if (argument.getValue() instanceof Long number) {
                    json.writeNumberField(argument.getKey(), number);
                } else {
                    json.writeStringField(
                            argument.getKey(), wellFormed(argument.getValue().toString()));
                }
            }
            json.writeEndObject();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file.add(bytes.toByteArray());
    }

    private static BigDecimal microseconds(long nanos) {
        return BigDecimal.valueOf(nanos, 3);
    }

    /** Half of a surrogate pair becomes a question mark, since some readers refuse the whole file for one. */
    private static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }
}
