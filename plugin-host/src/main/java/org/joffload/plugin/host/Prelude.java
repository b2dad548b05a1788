package org.joffload.plugin.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import org.joffload.cudafrontend.CudaSource;
import org.joffload.cudafrontend.compile.Records;
import org.joffload.plugin.common.Resources;
import org.joffload.plugin.common.ScratchFolder;

/** The C++ headers that turn a CPU compiler into a CUDA one. */
final class Prelude {
    /** The folder, within the scratch folder, that the compiler must search. */
    static final String FOLDER = "joffload-system";

    static final String MAIN_HEADER = FOLDER + "/joffload/prelude.h";

    private static final List<String> PARTS = List.of(
            "prelude.h",
            "language.h",
            "arithmetic.h",
            "long_roundings.h",
            "vectors.h",
            "float_maths.h",
            "maths.h",
            "special_functions.h",
            "intrinsics.h",
            "atomics.h",
            "launch.h",
            "control.h",
            "guards.h",
            "thread_loops.h",
            "lane_groups.h",
            "hints.h",
            "assumptions.h",
            "context.h",
            "fibres.h",
            "warps.h",
            "records.h",
            "entry.h");

    private Prelude() {}

    static void writeTo(ScratchFolder folder) {
        List<byte[]> contents = PARTS.stream().map(Prelude::read).toList();
        for (int i = 0; i < PARTS.size(); i++) {
            folder.write(FOLDER + "/joffload/" + PARTS.get(i), contents.get(i));
        }
        CudaSource.ownHeadersIn(
                        contents.stream().map(part -> new String(part, UTF_8)).collect(joining()))
                .forEach((name, text) -> folder.write(FOLDER + "/" + name, text));
    }

    private static byte[] read(String name) {
        return name.equals("records.h")
                ? Records.header().getBytes(UTF_8)
                : Resources.read(Prelude.class.getResourceAsStream("prelude/" + name), name);
    }
}
