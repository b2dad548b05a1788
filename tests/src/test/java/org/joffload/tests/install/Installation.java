package org.joffload.tests.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.joffload.tests.support.Child;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** A copy of the checkout in which {@code scripts/install} has run, with a Maven repository of its own. */
final class Installation implements AutoCloseable {
    static final String VERSION = System.getProperty("joffload.version");

    private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(30);

    private final Path folder = Files.createTempDirectory("joffload install ");
    private final Path repository = folder.resolve("repository");

    /** Gives every class the same installation. */
    static final class Shared extends TypeBasedParameterResolver<Installation> {
        @Override
        public Installation resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Installation.class);
        }
    }

    Installation() throws Exception {
        try {
            install();
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    private void install() throws Exception {
        // Others' artifacts need no second download, and an org.joffload from an earlier day must not stand in.
        Path usual = Path.of(System.getProperty("localRepository"));
        linkAllBut("org", usual, repository);
        linkAllBut("joffload", usual.resolve("org"), repository.resolve("org"));

        // The folder, the time, its zone and the umask all differ from those of the checkout's own build.
        Path script = Copies.copy("", folder.resolve("clone")).resolve("scripts/install");
        ProcessBuilder install =
                Commands.in(folder, "sh", "-c", "umask 002 && exec \"$@\"", "sh", script, useRepository());
        install.environment().put("TZ", "Pacific/Chatham");

        assertThat(Child.run(install, BUILD_TIMEOUT).succeeded().out())
                .contains("Installed org.joffload:joffload:" + VERSION, "-bin.tar.gz");
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> children = Files.list(from)) {
            for (Path child : children.filter(each -> !each.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(child.getFileName()), child);
            }
        }
    }

    private String useRepository() {
        return "-Dmaven.repo.local=" + repository;
    }

    /** Returns the repository's folder for our group. */
    Path group() {
        return repository.resolve("org/joffload");
    }

    /** Runs {@code mvn package} on a project that stands outside the checkout. */
    void build(Path project) throws Exception {
        ProcessBuilder maven =
                Commands.in(project, "mvn", "--batch-mode", "--no-transfer-progress", useRepository(), "package");
        // Unlike MAVEN_OPTS, this also reaches the JVM of the project's tests.
        maven.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        Child.run(maven, BUILD_TIMEOUT).succeeded();
    }

    @Override
    public void close() throws IOException {
        // This follows no link.
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
