package org.joffload.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.joffload.DataRegion;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Mapping;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.junit.jupiter.api.Test;

final class MappingTableTest extends LoggedTest {
    private final float[] mapped = new float[4];

    @Test
    void eachMappingErrorLogsTheTable() {
        try (OffloadRuntime runtime = Offload.open(Map.of("OFFLOAD_INFO", "map"))) {
            Device device = runtime.device();
            Kernel kernel = device.load(
                            KernelImage.bytes(("fake " + device.info().backend() + "/EXACT/0").getBytes(UTF_8)))
                    .kernel("k");
            MemorySegment half = MemorySegment.ofArray(new int[4]).asSlice(0, 8);
            DataRegion region = device.map(Mapping.to(mapped), Mapping.to(mapped), Mapping.to(half));
            List<Runnable> mistakes = List.of(
                    () -> device.map(Mapping.to(new int[1]).present()),
                    () -> device.map(Mapping.to(half.heapBase().orElseThrow())),
                    () -> region.buffer(new int[1]),
                    () -> region.updateHost(half.heapBase().orElseThrow()),
                    () -> kernel.run(Grid.of(1), half.heapBase().orElseThrow(), 1, 1L),
                    () -> kernel.bind(Grid.of(1), new int[1], 1, 1L));

            for (Runnable mistake : mistakes) {
                log.clear();
                assertThatThrownBy(mistake::run).isInstanceOf(IllegalArgumentException.class);
                assertThat(log)
                        .singleElement()
                        .satisfies(table -> assertThat(table.lines())
                                .hasSize(5)
                                .last()
                                .asString()
                                .matches(" +2 +16 +0x\\w+  float\\[4].*")
                                .endsWith(Objects.toIdentityString(mapped)));
            }
        }
    }

    @Test
    void aLongTableIsCutShort() {
        try (OffloadRuntime runtime = Offload.open(Map.of("OFFLOAD_INFO", "launch"))) {
            DataRegion region = runtime.device()
                    .map(Stream.generate(() -> Mapping.alloc(new byte[1]))
                            .limit(130)
                            .toArray(Mapping[]::new));

            assertThatThrownBy(() -> region.buffer(mapped)).isInstanceOf(IllegalArgumentException.class);

            assertThat(log).last().asString().endsWith("and 30 older");
        }
    }

    @Test
    void nothingIsLoggedUnasked() {
        try (OffloadRuntime runtime = Offload.open()) {
            assertThatThrownBy(() -> runtime.device().map(Mapping.to(mapped).present()))
                    .isInstanceOf(IllegalArgumentException.class);

            assertThat(log).noneMatch(line -> line.contains("mapping"));
        }
    }
}
