package org.joffload.plugin.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.joffload.CompileException;
import org.joffload.plugin.host.lowering.Export;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;

/** Reads the constants that {@code records.h} has the compiler put into a library. */
final class Records {
    private static final byte[] MAGIC = "joffload-record\0".getBytes(US_ASCII);
    private static final List<ParameterInfo.Kind> KINDS = List.of(
            ParameterInfo.Kind.SCALAR,
            ParameterInfo.Kind.POINTER,
            ParameterInfo.Kind.STRUCT,
            ParameterInfo.Kind.UNSUPPORTED);
    private static final Map<String, Scalar> SCALARS = Map.ofEntries(
            Map.entry("b1", Scalar.BOOL),
            Map.entry("i1", Scalar.INT8),
            Map.entry("u1", Scalar.UINT8),
            Map.entry("i2", Scalar.INT16),
            Map.entry("u2", Scalar.UINT16),
            Map.entry("i4", Scalar.INT32),
            Map.entry("u4", Scalar.UINT32),
            Map.entry("i8", Scalar.INT64),
            Map.entry("u8", Scalar.UINT64),
            Map.entry("f2", Scalar.HALF),
            Map.entry("f4", Scalar.FLOAT),
            Map.entry("f8", Scalar.DOUBLE));

    private final Map<Long, ByteBuffer> byNumber = new HashMap<>();

    Records(byte[] library) {
        for (int at = 0; at + MAGIC.length + Long.BYTES <= library.length; at += Long.BYTES) {
            if (Arrays.equals(library, at, at + MAGIC.length, MAGIC, 0, MAGIC.length)) {
                ByteBuffer record =
                        ByteBuffer.wrap(library).order(ByteOrder.nativeOrder()).position(at + MAGIC.length);
                byNumber.putIfAbsent(record.getLong(), record);
            }
        }
    }

    KernelInfo kernel(Export kernel) {
        ByteBuffer record = recordOf(kernel);
        int count = (int) record.getLong();
        List<ParameterInfo> parameters = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            ParameterInfo.Kind kind = KINDS.get((int) record.getLong());
            // The text is only for messages. A less-than sign can make it split wrongly.
            String declaration = kernel.parameters().size() == count
                    ? kernel.parameters().get(index)
                    : kind.name().toLowerCase(Locale.ROOT);
            parameters.add(new ParameterInfo(
                    declaration,
                    kind,
                    scalar(record.getLong()),
                    (int) record.getLong(),
                    (int) record.getLong(),
                    (int) record.getLong(),
                    record.getLong() != 0));
        }
        return new KernelInfo(kernel.name(), kernel.symbol(), parameters);
    }

    GlobalInfo global(Export global) {
        ByteBuffer record = recordOf(global);
        return new GlobalInfo(
                global.name(), global.symbol(), record.getLong(), scalar(record.getLong()), record.getLong() != 0);
    }

    private ByteBuffer recordOf(Export export) {
        ByteBuffer record = byNumber.get((long) export.number());
        if (record == null) {
            throw new CompileException("the compiler left no description of " + export.name() + " in its output", "");
        }
        return record;
    }

    private static Optional<Scalar> scalar(long code) {
        return Optional.ofNullable(SCALARS.get(Character.toString((int) (code >> 8)) + (code & 0xFF)));
    }
}
