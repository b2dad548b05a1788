package org.joffload.loader.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.joffload.loader.support.Settings;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DiskCacheTest {
    private static final ImageInfo INFO = new ImageInfo(
            new ImageFormat("test"),
            "é",
            List.of(new KernelInfo(
                    "ns::k",
                    "_k",
                    List.of(
                            ParameterInfo.scalar("int n", Scalar.INT32),
                            ParameterInfo.pointer("const float4* x", Optional.of(Scalar.FLOAT), 16, true)))),
            List.of(new GlobalInfo("g", "_g", 1L << 32, Optional.empty(), true)));
    private static final Image IMAGE =
            new Image(INFO, MemorySegment.ofArray(new byte[1000]).fill((byte) 7));

    @TempDir
    Path folder;

    @Test
    void anImageComesBackWithItsRecordFromAPrivateFolder() throws IOException {
        DiskCache cache = cache("1M");
        cache.write(key(1), new Built(IMAGE));
        Image read = cache.read(key(1)).orElseThrow().image();

        assertThat(read.info()).isEqualTo(INFO);
        assertThat(read.bytes().mismatch(IMAGE.bytes())).isEqualTo(-1);
        assertThat(Files.getPosixFilePermissions(cache.folder()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aTranslationComesBackFromTheDiskOrWithNoDiskFromMemory() {
        PastTranslation past = new PastTranslation(INFO.kernels(), key(2), true, "é".repeat(70_000));
        new PastTranslations(cache("1M")).put(key(1), past);
        PastTranslations withoutDisk = new PastTranslations(cache("0"));
        withoutDisk.put(key(3), past);

        assertThat(new PastTranslations(cache("1M")).get(key(1))).contains(past);
        assertThat(withoutDisk.get(key(3))).contains(past);
        assertThat(withoutDisk.get(key(1))).isEmpty();
    }

    @Test
    void aDamagedEntryIsAMiss() throws IOException {
        DiskCache cache = cache("1M");
        cache.write(key(1), new Built(IMAGE));
        Path file = cache.entries().getFirst().file();
        byte[] whole = Files.readAllBytes(file);
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 100; round++) {
            byte[] flipped = whole.clone();
            flipped[random.nextInt(whole.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, round % 2 == 0 ? flipped : Arrays.copyOf(whole, random.nextInt(whole.length)));
            assertThat(cache.read(key(1))).isEmpty();
        }
    }

    @Test
    void theLeastRecentlyUsedEntryGoesFirst() throws IOException {
        DiskCache cache = cache("2500");
        cache.write(key(1), new Built(IMAGE));
        cache.write(key(2), new Built(IMAGE));
        for (DiskCache.Entry entry : cache.entries()) {
            Files.setLastModifiedTime(entry.file(), FileTime.fromMillis(0));
        }
        assertThat(cache.read(key(1))).isPresent();
        cache.write(key(3), new Built(IMAGE));

        assertThat(IntStream.of(1, 2, 3).filter(n -> cache.read(key(n)).isPresent()))
                .containsExactly(1, 3);
    }

    @Test
    void aFolderThatAnyoneCanWriteToIsNotTrusted() throws IOException {
        DiskCache cache = cache("1M");
        cache.write(key(1), new Built(IMAGE));
        Files.setPosixFilePermissions(cache.folder(), PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(cache.read(key(1))).isEmpty();
    }

    @Test
    void aFolderThatCannotBeMadeIsAMiss() throws IOException {
        Files.writeString(folder.resolve("cache"), "a file");
        DiskCache cache = cache("1M");
        cache.write(key(1), new Built(IMAGE));
        assertThat(cache.read(key(1))).isEmpty();
    }

    private DiskCache cache(String size) {
        return new DiskCache(new Settings(
                Map.of("OFFLOAD_CACHE_DIR", folder.resolve("cache").toString(), "OFFLOAD_CACHE_SIZE", size)));
    }

    private static String key(int number) {
        return Integer.toString(number).repeat(64);
    }
}
