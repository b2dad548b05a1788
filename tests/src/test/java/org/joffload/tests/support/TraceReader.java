package org.joffload.tests.support;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a Chrome trace, strictly. */
public final class TraceReader {
    /** A complete event, on the row that metadata names. Its times are in nanoseconds. */
    public record Slice(
            String group, String row, String category, String name, long start, long nanos, Map<?, ?> arguments) {
        public long end() {
            return start + nanos;
        }
    }

    private TraceReader() {}

    public static List<Slice> read(Path file) throws IOException {
        Map<?, ?> document;
        try (JsonParser json = new JsonFactory().createParser(Files.readAllBytes(file))) {
            json.nextToken();
            document = (Map<?, ?>) value(json);
            assertThat(json.nextToken()).as("what follows the document").isNull();
        }
        Map<Object, String> groups = new HashMap<>();
        Map<Object, String> rows = new HashMap<>();
        List<Slice> slices = new ArrayList<>();
        for (Object each : (List<?>) document.get("traceEvents")) {
            Map<?, ?> event = (Map<?, ?>) each;
            Map<?, ?> arguments = (Map<?, ?>) event.get("args");
            switch (event.get("ph") + " " + event.get("name")) {
                case "M process_name" -> groups.put(event.get("pid"), (String) arguments.get("name"));
                case "M thread_name" -> rows.put(event.get("tid"), (String) arguments.get("name"));
                default -> {
                    assertThat(event.get("ph")).isEqualTo("X");
                    slices.add(new Slice(
                            requireNonNull(groups.get(event.get("pid"))),
                            requireNonNull(rows.get(event.get("tid"))),
                            (String) event.get("cat"),
                            (String) event.get("name"),
                            nanos(event.get("ts")),
                            nanos(event.get("dur")),
                            arguments));
                }
            }
        }
        return slices;
    }

    private static long nanos(Object microseconds) {
        return ((BigDecimal) microseconds).movePointRight(3).longValueExact();
    }

    private static Object value(JsonParser json) throws IOException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new HashMap<>();
            while (json.nextToken() != JsonToken.END_OBJECT) {
                String name = json.currentName();
                json.nextToken();
                assertThat(members.put(name, value(json)))
                        .as("a second " + name)
                        .isNull();
            }
            return members;
        }
        if (json.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(json));
            }
            return items;
        }
        return json.currentToken().isNumeric() ? json.getDecimalValue() : json.getText();
    }
}
