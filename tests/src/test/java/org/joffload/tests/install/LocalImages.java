package org.joffload.tests.install;

import com.github.dockerjava.api.DockerClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** Loads images into an engine from tar files of their layers, and removes them on close. */
final class LocalImages implements AutoCloseable {
    private final DockerClient engine;
    private final Path folder;
    private final List<String> loaded = new ArrayList<>();

    LocalImages(DockerClient engine, Path folder) {
        this.engine = engine;
        this.folder = folder;
    }

    /** Returns the image's name. The form is that of {@code docker save}; the client's import sends no body. */
    String load(Path... layers) throws Exception {
        String name = "localhost/joffload-test:" + UUID.randomUUID();
        List<String> files = new ArrayList<>();
        List<String> digests = new ArrayList<>();
        Path saved = folder.resolve("image.tar");
        try (RootFileSystem image = new RootFileSystem(saved)) {
            for (Path layer : layers) {
                files.add(quoted(layer.getFileName()));
                digests.add(quoted("sha256:" + digestOf(layer)));
                image.copy(layer, Path.of("/").resolve(layer.getFileName()));
            }
            String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
            add(image, "config.json", """
                    {"architecture": "%s", "os": "linux", "config": {}, "rootfs": {"type": "layers", "diff_ids": %s}}
                    """.formatted(architecture, digests));
            add(image, "manifest.json", """
                    [{"Config": "config.json", "RepoTags": ["%s"], "Layers": %s}]
                    """.formatted(name, files));
        }
        try (InputStream in = Files.newInputStream(saved)) {
            engine.loadImageCmd(in).exec();
        }
        loaded.add(name);
        return name;
    }

    private void add(RootFileSystem image, String name, String text) throws IOException {
        image.copy(Files.writeString(folder.resolve(name), text), Path.of("/", name));
    }

    private static String quoted(Object text) {
        return "\"" + text + "\"";
    }

    private static String digestOf(Path file) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    @Override
    public void close() {
        loaded.reversed()
                .forEach(name -> engine.removeImageCmd(name).withForce(true).exec());
    }
}
