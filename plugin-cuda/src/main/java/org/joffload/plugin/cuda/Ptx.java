package org.joffload.plugin.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.Extent;
import org.joffload.ImageException;
import org.joffload.formats.Bytes;
import org.joffload.formats.PlainText;
import org.joffload.plugin.common.OpenMpRuntime;
import org.joffload.plugin.common.gpu.BinarySymbols;
import org.joffload.plugin.common.gpu.MangledName;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/** Reads the target, kernels and variables of PTX. The instructions are the driver's business. */
final class Ptx {
    static final ImageFormat FORMAT = new ImageFormat("PTX");
    static final String VERSION = "PTX version";
    static final String UNDEFINED = "undefined";

    private static final String NAME = "(?<name>[A-Za-z_$%][\\w$]{0," + Bytes.MAX_NAME_BYTES + "}+)";
    private static final Pattern VERSION_DIRECTIVE = Pattern.compile("\\.version\\s++(\\d{1,4}\\.\\d{1,4})");
    private static final Pattern TARGET = Pattern.compile("\\.target\\s[\\w\\s,]{0,200}?\\b(sm_\\w{1,20})");
    private static final Pattern NARROW_ADDRESSES = Pattern.compile("\\.address_size\\s++32");
    private static final Pattern ENTRY =
            Pattern.compile("\\.entry\\s++" + NAME + "\\s*+(?:\\((?<parameters>[^()]*+)\\))?");
    private static final Pattern REQUIRED_BLOCK =
            Pattern.compile("\\.reqntid\\s++(\\d{1,9})(?:\\s*+,\\s*+(\\d{1,9}))?(?:\\s*+,\\s*+(\\d{1,9}))?");
    private static final Pattern SPACE = Pattern.compile("\\.(?:global|const)\\b");
    private static final Pattern TYPE =
            Pattern.compile("(?:\\.v(?<lanes>[248])\\s*+)?\\.(?<sort>[bsuf])(?<bits>8|16|32|64|128)\\b");
    private static final Pattern DECLARED_NAME = Pattern.compile("\\s" + NAME + "\\s*+(?=\\[|=|$)");
    private static final Pattern BOUND = Pattern.compile("\\[\\s*+(\\d{1,12})\\s*+]");
    private static final Pattern EXTERNAL_FUNCTION = Pattern.compile("\\.extern \\.func ?(?:\\([^()]*+\\) ?)?" + NAME);
    private static final Pattern OF_THE_DRIVER =
            Pattern.compile("vprintf|malloc|free|__assertfail|__cuda_syscall.*|__nv_aligned_device_malloc.*");
    private static final int MAX_NAMED_UNDEFINED = 8;
    private static final Pattern NOT_ASCII = Pattern.compile("[^\\x00-\\x7F]");

    /** The parts of a parameter or a variable. */
    private record Declaration(String name, char sort, int bits, long size) {}

    private final List<KernelInfo> kernels = new ArrayList<>();
    private final List<GlobalInfo> globals = new ArrayList<>();
    private final Set<String> undefined = new TreeSet<>();
    private String header = "";
    private Optional<String> obstacle = Optional.empty();

    private Ptx() {}

    /** Returns nothing for bytes that are not PTX. */
    static Optional<Image> read(MemorySegment file) {
        return PlainText.of(file).flatMap(text -> {
            PtxOutline outline = new PtxOutline(text);
            if (!outline.startsWithVersion()) {
                return Optional.empty();
            }
            // The driver refuses other characters, even in a comment.
            byte[] ascii = NOT_ASCII.matcher(text).replaceAll("?").getBytes(US_ASCII);
            Ptx reader = new Ptx();
            outline.forEach(reader::read);
            return Optional.of(new Image(reader.describe(), MemorySegment.ofArray(ascii)));
        });
    }

    private void read(PtxOutline.Statement statement) {
        String text = statement.text();
        if (text.indexOf('.') < 0) {
            return;
        }
        header = header.isEmpty() ? text : header;
        obstacle = obstacle.or(() -> OpenMpRuntime.neededBy(List.of(text)));
        Matcher entry = ENTRY.matcher(text);
        Matcher external = EXTERNAL_FUNCTION.matcher(text);
        if (entry.find()) {
            if (statement.hasBody()) {
                kernels.add(kernel(entry, text));
            }
        } else if (external.find()) {
            noteUndefined(external.group("name"));
        } else if (SPACE.matcher(text).find() && !text.contains(".func")) {
            declaration(text).ifPresent(variable -> {
                if (text.contains(".extern")) {
                    noteUndefined(variable.name());
                } else {
                    BinarySymbols.global(variable.name(), variable.size()).ifPresent(globals::add);
                }
            });
        }
    }

    private void noteUndefined(String symbol) {
        if (!OF_THE_DRIVER.matcher(symbol).matches() && undefined.size() < MAX_NAMED_UNDEFINED) {
            undefined.add(MangledName.nameIn(symbol));
        }
    }

    private ImageInfo describe() {
        Map<String, String> needs = new HashMap<>(Map.of(VERSION, directive(VERSION_DIRECTIVE, header, ".version")));
        if (!undefined.isEmpty()) {
            needs.put(UNDEFINED, String.join(", ", undefined));
        }
        Optional<String> narrow = Optional.of("it has 32-bit addresses")
                .filter(_ -> NARROW_ADDRESSES.matcher(header).find());
        return ConstructedModule.separate(new ImageInfo(
                FORMAT, directive(TARGET, header, ".target"), needs, obstacle.or(() -> narrow), kernels, globals));
    }

    private static String directive(Pattern pattern, String header, String name) {
        Matcher value = pattern.matcher(header);
        if (!value.find()) {
            throw new ImageException("damaged PTX: " + name + " is missing, or has no value that can be read");
        }
        return value.group(1);
    }

    private static KernelInfo kernel(Matcher entry, String text) {
        String symbol = entry.group("name");
        String list = requireNonNullElse(entry.group("parameters"), "");
        if (list.chars().filter(c -> c == ',').count() > BinarySymbols.MAX_PARAMETER_BYTES) {
            throw new ImageException(
                    "damaged PTX: " + symbol + " has more than " + BinarySymbols.MAX_PARAMETER_BYTES + " parameters");
        }
        List<ParameterInfo> parameters = list.isBlank()
                ? List.of()
                : Stream.of(list.split(",", -1))
                        .map(parameter -> parameter(parameter, symbol))
                        .toList();
        Optional<Extent> block = REQUIRED_BLOCK
                .matcher(text)
                .results()
                .findFirst()
                .map(sides -> new Extent(number(sides.group(1)), number(sides.group(2)), number(sides.group(3))));
        return BinarySymbols.kernel(symbol, parameters, block);
    }

    private static ParameterInfo parameter(String text, String kernel) {
        if (text.contains(".texref")
                || text.contains(".surfref")
                || text.contains(".samplerref")
                || text.contains(".shared")) {
            return ParameterInfo.of(
                    "texture or shared pointer", ParameterInfo.Kind.UNSUPPORTED, Long.BYTES, Long.BYTES);
        }
        Declaration parameter = declaration(text)
                .orElseThrow(
                        () -> new ImageException("damaged PTX: a .param of " + kernel + " has no type or no name"));
        if (parameter.sort() == 'f'
                && parameter.size() * Byte.SIZE == parameter.bits()
                && parameter.bits() >= Float.SIZE) {
            return parameter.bits() == Float.SIZE
                    ? ParameterInfo.scalar("float", Scalar.FLOAT)
                    : ParameterInfo.scalar("double", Scalar.DOUBLE);
        }
        // The integer types stand for pointers, booleans and halves too.
        return text.contains(".ptr") && parameter.size() == Long.BYTES
                ? BinarySymbols.pointer(false)
                : BinarySymbols.opaque(parameter.size());
    }

    private static Optional<Declaration> declaration(String text) {
        Matcher type = TYPE.matcher(text);
        Matcher name = DECLARED_NAME.matcher(text);
        if (!type.find() || !name.find(type.end())) {
            return Optional.empty();
        }
        int bits = Integer.parseInt(type.group("bits"));
        double size = (double) number(type.group("lanes")) * bits / Byte.SIZE;
        for (Matcher bound = BOUND.matcher(text).region(name.end(), text.length()); bound.find(); ) {
            size *= number(bound.group(1));
        }
        if (size > 1L << 48) {
            throw new ImageException("damaged PTX: the size of " + name.group("name") + " is too large");
        }
        return Optional.of(
                new Declaration(name.group("name"), type.group("sort").charAt(0), bits, (long) size));
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 1 : Long.parseLong(digits);
    }
}
