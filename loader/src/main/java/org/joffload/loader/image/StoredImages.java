package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.joffload.ImageException;
import org.joffload.formats.Payload;
import org.joffload.loader.records.RecordCodec;
import org.joffload.spi.Image;

/**
 * How {@code joffload compile} files an image in an LLVM offload binary. The image is as its compiler wrote it. Its
 * record is a string beside it, in Base64, and another is a CRC-32C of that string and the image.
 */
final class StoredImages {
    private static final String RECORD = "joffload-record";
    private static final String UNIT = "joffload-unit";
    private static final String CHECKSUM = "joffload-crc32c";

    private StoredImages() {}

    static Payload store(Image image, String triple) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            RecordCodec.write(new DataOutputStream(bytes), image.info());
        } catch (IOException e) {
            throw new ImageException(
                    "cannot store the record of a " + image.info().format() + ": " + e, e);
        }
        String record = Base64.getEncoder().encodeToString(bytes.toByteArray());
        Map<String, String> properties = new HashMap<>(Map.of(
                Payload.TRIPLE,
                triple,
                Payload.ARCH,
                image.info().target(),
                RECORD,
                record,
                CHECKSUM,
                checksum(record, image.bytes())));
        if (image.unit() > 0) {
            properties.put(UNIT, String.valueOf(image.unit()));
        }
        return new Payload(image.bytes(), properties);
    }

    /** Returns nothing for a payload that another tool has written. */
    static Optional<Image> open(Payload payload) {
        String record = payload.property(RECORD);
        if (record.isEmpty() && payload.property(CHECKSUM).isEmpty()) {
            return Optional.empty();
        }
        String which = "the image for " + payload.property(Payload.ARCH);
        if (!checksum(record, payload.bytes()).equals(payload.property(CHECKSUM))) {
            throw new ImageException(which + " is damaged: it does not match its " + CHECKSUM);
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(record);
            int unit = payload.property(UNIT).isEmpty() ? 0 : Integer.parseInt(payload.property(UNIT));
            return Optional.of(new Image(
                    RecordCodec.read(new DataInputStream(new ByteArrayInputStream(bytes))), payload.bytes(), unit));
        } catch (IOException | IllegalArgumentException e) {
            throw new ImageException(
                    "cannot read the " + RECORD + " of " + which + ": "
                            + requireNonNullElse(e.getMessage(), "it ends early"),
                    e);
        }
    }

    private static String checksum(String record, MemorySegment image) {
        CRC32C crc = new CRC32C();
        crc.update(record.getBytes(UTF_8));
        crc.update(image.toArray(JAVA_BYTE));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
