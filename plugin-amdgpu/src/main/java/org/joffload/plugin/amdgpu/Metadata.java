package org.joffload.plugin.amdgpu;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.Extent;
import org.joffload.formats.Bytes;
import org.joffload.plugin.common.gpu.BinarySymbols;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.core.buffer.MessageBuffer;
import org.msgpack.value.ValueType;

/**
 * What a code object's MessagePack note says.
 *
 * @param target the triple and target ID; empty before version 4
 * @param kernels those that a user can launch
 */
record Metadata(String target, List<KernelInfo> kernels) {
    // The note has a list of kernels, each with a list of arguments.
    private static final int MAX_DEPTH = 5;

    static {
        // Unless told otherwise when it is first used, the library calls sun.misc.Unsafe, and the JDK warns the user.
        String property = "msgpack.universal-buffer";
        if (System.getProperties().putIfAbsent(property, "true") == null) {
            var _ = MessageBuffer.allocate(0);
            System.clearProperty(property);
        }
    }

    static Metadata read(Bytes note) {
        MessagePack.UnpackerConfig config = new MessagePack.UnpackerConfig().withStringSizeLimit(Bytes.MAX_NAME_BYTES);
        try (MessageUnpacker in = config.newUnpacker(note.toArray())) {
            Fields top = new Fields(note, value(in, 0), "the metadata");
            List<KernelInfo> kernels = top.maps("amdhsa.kernels").stream()
                    // HIP runs the constructors and destructors.
                    .filter(kernel -> !Set.of("init", "fini")
                            .contains(kernel.text(".kind").orElse("")))
                    .map(Metadata::kernel)
                    .toList();
            return new Metadata(top.text("amdhsa.target").orElse(""), kernels);
        } catch (IOException | MessagePackException e) {
            throw note.damaged(
                    "the AMDGPU metadata note",
                    "is not MessagePack: " + requireNonNullElse(e.getMessage(), "it ends early"));
        }
    }

    private static KernelInfo kernel(Fields kernel) {
        List<ParameterInfo> parameters = kernel.maps(".args").stream()
                .filter(argument -> !argument.requiredText(".value_kind").startsWith("hidden_"))
                .map(Metadata::parameter)
                .toList();
        List<Long> sides = kernel.numbers(".reqd_workgroup_size");
        Optional<Extent> block = sides.size() == 3
                ? Optional.of(new Extent(sides.get(0), sides.get(1), sides.get(2)))
                : Optional.empty();
        return BinarySymbols.kernel(kernel.requiredText(".name"), parameters, block);
    }

    private static ParameterInfo parameter(Fields argument) {
        String kind = argument.requiredText(".value_kind");
        return switch (kind) {
            case "global_buffer" -> BinarySymbols.pointer(argument.isTrue(".is_const"));
            case "by_value" -> BinarySymbols.opaque(argument.number(".size"));
            default -> ParameterInfo.of(kind, ParameterInfo.Kind.UNSUPPORTED, Long.BYTES, Long.BYTES);
        };
    }

    /** The library's own way to a tree recurses without a limit, and allocates what a header claims. */
    private static Object value(MessageUnpacker in, int depth) throws IOException {
        ValueType type = in.getNextFormat().getValueType();
        if (type == ValueType.MAP && depth < MAX_DEPTH) {
            Map<Object, Object> map = new HashMap<>();
            for (int left = in.unpackMapHeader(); left > 0; left--) {
                map.put(value(in, MAX_DEPTH), value(in, depth + 1));
            }
            return map;
        }
        if (type == ValueType.ARRAY && depth < MAX_DEPTH) {
            List<Object> list = new ArrayList<>();
            for (int left = in.unpackArrayHeader(); left > 0; left--) {
                list.add(value(in, depth + 1));
            }
            return list;
        }
        return switch (type) {
            case STRING -> in.unpackString();
            case INTEGER -> in.unpackLong();
            case BOOLEAN -> in.unpackBoolean();
            default -> {
                in.skipValue();
                yield type;
            }
        };
    }

    /** A map of the note, whose values have yet to be checked. */
    private record Fields(Bytes note, Object map, String name) {
        Optional<String> text(String key) {
            return get(key).map(value -> as(String.class, value, key));
        }

        String requiredText(String key) {
            return text(key).orElseThrow(() -> note.damaged(key, "is missing"));
        }

        long number(String key) {
            return size(get(key).orElseThrow(() -> note.damaged(key, "is missing")), key);
        }

        boolean isTrue(String key) {
            return get(key).equals(Optional.of(true));
        }

        List<Long> numbers(String key) {
            return list(key).stream().map(value -> size(value, key)).toList();
        }

        List<Fields> maps(String key) {
            return list(key).stream().map(value -> new Fields(note, value, key)).toList();
        }

        private long size(Object value, String key) {
            return note.count(as(Long.class, value, key), Integer.MAX_VALUE, key);
        }

        private List<?> list(String key) {
            return get(key).<List<?>>map(value -> as(List.class, value, key)).orElse(List.of());
        }

        private Optional<Object> get(String key) {
            return Optional.ofNullable(as(Map.class, map, name).get(key));
        }

        private <T> T as(Class<T> type, Object value, String key) {
            if (!type.isInstance(value)) {
                throw note.damaged(key, "is not a " + type.getSimpleName().toLowerCase(Locale.ROOT));
            }
            return type.cast(value);
        }
    }
}
