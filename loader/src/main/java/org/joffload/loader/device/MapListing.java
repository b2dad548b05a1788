package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A {@link MapTable} as text. */
final class MapListing {
    record Row(HostRange range, Span span, int references) {}

    private static final int MAX_ROWS = 100;
    private static final String LINE = "%7s %12s %18s  %s";

    private MapListing() {}

    /** The rows come newest first. */
    static List<String> lines(String error, String device, List<Row> rows) {
        List<String> lines = new ArrayList<>();
        lines.add("mapping error: " + error);
        lines.add("the mapping table of " + device + (rows.isEmpty() ? " is empty" : ", newest first:"));
        if (!rows.isEmpty()) {
            lines.add(LINE.formatted("Count", "Bytes", "Device address", "Host data"));
        }
        rows.stream().limit(MAX_ROWS).map(MapListing::line).forEach(lines::add);
        if (rows.size() > MAX_ROWS) {
            lines.add("and " + (rows.size() - MAX_ROWS) + " older");
        }
        return lines;
    }

    private static String line(Row row) {
        MemorySegment segment = row.range().segment();
        // An array has no address, so it is named as printing it would.
        String array = segment.heapBase()
                .map(base -> ", " + Objects.toIdentityString(base))
                .orElse("");
        return LINE.formatted(
                row.references(),
                row.range().bytes(),
                row.span().memory().address().isPresent()
                        ? "0x" + Long.toHexString(row.span().start())
                        : "-",
                row.range() + array + (segment.scope().isAlive() ? "" : ", whose arena is closed"));
    }
}
