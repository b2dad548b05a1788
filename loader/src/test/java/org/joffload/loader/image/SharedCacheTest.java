package org.joffload.loader.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.joffload.loader.support.Settings;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One cache folder and several processes, some of which meet misfortune. */
final class SharedCacheTest {
    private static final int KEYS = 12;
    private static final int IMAGE_BYTES = 300_000;
    private static final long CAP_BYTES = 2 << 20;

    @TempDir
    Path folder;

    /** Writes and reads entries for some rounds, and fails on a read that is neither right nor a miss. */
    static final class User {
        public static void main(String[] args) {
            DiskCache cache = cacheIn(Path.of(args[0]));
            SplittableRandom random = new SplittableRandom(Long.parseLong(args[1]));
            for (long round = 0; round < Long.parseLong(args[2]); round++) {
                int key = random.nextInt(KEYS);
                cache.write(keyOf(key), new Built(imageOf(key)));
                var _ = isHit(cache, random.nextInt(KEYS));
                System.out.println();
            }
        }
    }

    @Test
    void eightRacingProcessesGetTheRightImageOrAMissAndKeepToTheCap() throws Exception {
        List<Process> users = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            users.add(user(List.of(), seed, 60)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start());
        }
        for (Process user : users) {
            assertThat(user.errorReader().lines()).isEmpty();
            assertThat(user.waitFor()).isZero();
        }

        DiskCache cache = cacheIn(folder);
        assertThat(cache.entries().stream().mapToLong(DiskCache.Entry::bytes).sum())
                .isLessThanOrEqualTo(CAP_BYTES);
        assertThat(hits(cache)).isPositive();
    }

    @Test
    void aProcessThatIsKilledWhileItWritesSpoilsNothingAndItsPartialFileGoes() throws Exception {
        DiskCache cache = cacheIn(folder);
        for (int seed = 0; seed < 100 && partialFiles(cache).isEmpty(); seed++) {
            Process user = user(List.of(), seed, Long.MAX_VALUE).start();
            var _ = user.getInputStream().readNBytes(3);
            while (partialFiles(cache).isEmpty() && user.isAlive()) {
                Thread.onSpinWait();
            }
            user.destroyForcibly().waitFor();
            assertThat(hits(cache)).isPositive();
        }

        assertThat(partialFiles(cache)).isNotEmpty();
        Files.setLastModifiedTime(partialFiles(cache).getFirst(), FileTime.fromMillis(0));
        new DiskCache(new Settings(Map.of("OFFLOAD_CACHE_DIR", folder.toString())))
                .write(keyOf(0), new Built(imageOf(0)));
        assertThat(partialFiles(cache)).isEmpty();
    }

    @Test
    void aDiskThatFillsUpIsOneWarningAndLeavesNothing() throws Exception {
        Process user = user(List.of("sh", "-c", "ulimit -f 100 && exec \"$@\"", "sh"), 1, 5)
                .start();

        assertThat(user.errorReader().lines().filter(line -> line.contains("not cached")))
                .hasSize(1);
        assertThat(user.waitFor()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFileSystemThatCannotBeWrittenIsAMiss() {
        DiskCache cache = cacheIn(Path.of("/proc/sys"));
        cache.write(keyOf(1), new Built(imageOf(1)));

        assertThat(hits(cache)).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "entry, unix:uid, 54321",
        "entry, unix:mode, 0606",
        "cache, unix:uid, 54321",
        "cache, unix:mode, 01777",
        "parent, unix:uid, 54321",
        "parent, unix:mode, 0707",
        "parent, unix:gid, 54321"
    })
    void whatAnotherUserCouldHaveWrittenIsAMiss(String place, String attribute, String value) throws IOException {
        assumeTrue(
                attribute.endsWith("mode") || (int) Files.getAttribute(folder, "unix:uid") == 0,
                "only root can give a file away");
        Path parent = Files.setAttribute(
                Files.createDirectory(folder.resolve("parent")), "unix:mode", attribute.endsWith("gid") ? 0770 : 0700);
        DiskCache cache = cacheIn(parent.resolve("cache"));
        cache.write(keyOf(1), new Built(imageOf(1)));
        assertThat(hits(cache)).isOne();

        Files.setAttribute(
                Map.of("entry", cache.entries().getFirst().file(), "cache", cache.folder(), "parent", parent)
                        .get(place),
                attribute,
                Integer.decode(value));

        assertThat(hits(cache)).isZero();
    }

    private ProcessBuilder user(List<String> wrapper, int seed, long rounds) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                User.class.getName(),
                folder.toString(),
                "" + seed,
                "" + rounds));
        return new ProcessBuilder(command);
    }

    private static List<Path> partialFiles(DiskCache cache) throws IOException {
        return cache.entries().stream()
                .map(DiskCache.Entry::file)
                .filter(file -> file.toString().endsWith(".partial"))
                .toList();
    }

    private static long hits(DiskCache cache) {
        return IntStream.range(0, KEYS).filter(key -> isHit(cache, key)).count();
    }

    private static boolean isHit(DiskCache cache, int key) {
        Optional<Image> read = cache.read(keyOf(key)).map(Built::image);
        read.ifPresent(image ->
                assertThat(image.bytes().mismatch(imageOf(key).bytes())).isEqualTo(-1));
        return read.isPresent();
    }

    private static DiskCache cacheIn(Path folder) {
        return new DiskCache(
                new Settings(Map.of("OFFLOAD_CACHE_DIR", folder.toString(), "OFFLOAD_CACHE_SIZE", "" + CAP_BYTES)));
    }

    private static String keyOf(int key) {
        return Integer.toHexString(key).repeat(64);
    }

    private static Image imageOf(int key) {
        return new Image(
                new ImageInfo(new ImageFormat("test"), "", List.of(), List.of()),
                MemorySegment.ofArray(new byte[IMAGE_BYTES]).fill((byte) key));
    }
}
