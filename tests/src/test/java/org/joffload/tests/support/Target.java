package org.joffload.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A device that the suites run on. Each Surefire execution names one. */
public enum Target {
    GCC("host"),
    CLANG("host"),
    DEFERRED("deferred:0"),
    POCL("opencl:0"),
    OCLGRIND("opencl:0");

    private static final Path TOOLS = Path.of(System.getProperty("joffload.tools", "../.tools"))
            .toAbsolutePath()
            .normalize();

    private final String selector;

    Target(String selector) {
        this.selector = selector;
    }

    public static Target current() {
        return valueOf(System.getProperty("conformance.target", "gcc").toUpperCase(Locale.ROOT));
    }

    public boolean isOpenCl() {
        return selector.startsWith("opencl");
    }

    public String compiler() {
        return this == CLANG ? TOOLS.resolve("clang++").toString() : "g++";
    }

    /** Skips the test if this target's tools are missing, and otherwise returns the settings that select it. */
    public Map<String, String> settings() {
        assumeInstalled();
        Map<String, String> settings = new HashMap<>(Map.of("OFFLOAD_DEVICE", selector, "OFFLOAD_CXX", compiler()));
        if (this == OCLGRIND) {
            // With no pool, buffers are not rounded up, so Oclgrind sees an access just past the end.
            settings.put("OFFLOAD_POOL_SIZE", "0");
        }
        return settings;
    }

    public void assumeInstalled() {
        String name = name().toLowerCase(Locale.ROOT);
        switch (this) {
            case GCC, DEFERRED -> assumeTrue(isOnPath("g++"), "g++ is not installed");
            case CLANG -> assumeTrue(Files.isExecutable(Path.of(compiler())), "scripts/test has found no clang++");
            case POCL, OCLGRIND ->
                assumeTrue(
                        Files.exists(TOOLS.resolve("vendors").resolve(name).resolve(name + ".icd")),
                        "scripts/test has found no " + name);
        }
    }

    public static boolean isOnPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
