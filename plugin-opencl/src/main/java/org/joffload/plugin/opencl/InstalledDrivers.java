package org.joffload.plugin.opencl;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The drivers that the OpenCL loader will open, by the rules that Khronos's loader and ocl-icd share. */
final class InstalledDrivers {
    private InstalledDrivers() {}

    /** Returns their libraries, as paths or bare names. */
    static List<String> libraries() {
        String vendors = requireNonNullElse(
                System.getenv("OCL_ICD_VENDORS"),
                requireNonNullElse(System.getenv("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors"));
        File[] inFolder = new File(vendors).listFiles();
        Stream<String> files = inFolder == null
                ? Stream.of(vendors)
                : Stream.of(inFolder).map(File::getPath).filter(name -> name.endsWith(".icd"));
        Stream<String> named = Stream.of(
                requireNonNullElse(System.getenv("OCL_ICD_FILENAMES"), "").split(":", -1));
        return Stream.concat(files.map(file -> file.endsWith(".icd") ? contentOf(file) : file), named)
                .toList();
    }

    private static String contentOf(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException | InvalidPathException leftToTheLoader) {
            return "";
        }
    }
}
