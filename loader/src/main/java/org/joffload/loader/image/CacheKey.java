package org.joffload.loader.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import org.joffload.Extent;
import org.joffload.internal.JarChecksum;
import org.joffload.loader.records.RecordCodec;
import org.joffload.spi.Dialect;
import org.joffload.spi.Image;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Source;
import org.joffload.spi.Variant;

/** Names content by its SHA-256. */
final class CacheKey {
    private CacheKey() {}

    static String of(Source source, String compilerIdentity) {
        MessageDigest digest = sha256();
        add(
                digest,
                List.of(EntryCodec.LAYOUT, compilerIdentity, source.language().name(), source.text()));
        add(digest, source.options());
        add(digest, source.kernel().stream().toList());
        new TreeMap<>(source.headers()).forEach((name, text) -> add(digest, List.of(name, text)));
        source.linked().forEach(unit -> add(digest, List.of(of(unit, ""))));
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Names a place beside another one, by whatever else tells builds apart. */
    static String of(String key, List<String> more) {
        MessageDigest digest = sha256();
        add(digest, List.of(key));
        add(digest, more);
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Names a translation's place. Returns nothing if a change of the front end could go unnoticed. */
    static Optional<String> of(Candidate.Foreign foreign, Dialect dialect, String compilerIdentity) {
        OptionalLong frontend = JarChecksum.of(foreign.frontend().getClass());
        if (frontend.isEmpty()) {
            return Optional.empty();
        }
        MessageDigest digest = sha256();
        add(
                digest,
                List.of(EntryCodec.LAYOUT, "translation " + frontend.getAsLong(), compilerIdentity, foreign.name()));
        add(digest, foreign.content().options());
        add(
                digest,
                List.of(
                        dialect.language().name(),
                        dialect.blockPerThread() + " " + dialect.maxSharedBytes() + " " + new TreeSet<>(dialect.lacks())
                                + " " + new TreeSet<>(dialect.extensions())));
        return Optional.of(HexFormat.of().formatHex(digest.digest()));
    }

    /** Names a variant's place, by the translation's place and what that read. */
    static String of(String translation, String inputs, KernelInfo kernel, Variant variant) {
        MessageDigest digest = sha256();
        add(digest, List.of(translation, inputs, of(kernel)));
        add(digest, variant.block().map(Extent::toString).stream().toList());
        add(digest, variant.assumptions().stream().sorted().map(String::valueOf).toList());
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Names all that is stored of a kernel, its formulas among it. */
    static String of(KernelInfo kernel) {
        MessageDigest digest = sha256();
        try (DataOutputStream out =
                new DataOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), digest))) {
            RecordCodec.writeKernels(out, List.of(kernel));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    static String of(Image ir, String compilerIdentity) {
        MessageDigest digest = sha256();
        add(digest, List.of(EntryCodec.LAYOUT, compilerIdentity, of(ir.bytes())));
        return HexFormat.of().formatHex(digest.digest());
    }

    static String of(MemorySegment binary) {
        MessageDigest digest = sha256();
        digest.update(binary.asByteBuffer());
        return HexFormat.of().formatHex(digest.digest());
    }

    // With the lengths, text cannot move from one part to the next and keep the key.
    private static void add(MessageDigest digest, List<String> parts) {
        digest.update((parts.size() + ";").getBytes(UTF_8));
        for (String part : parts) {
            digest.update((part.length() + ":" + part).getBytes(UTF_8));
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
