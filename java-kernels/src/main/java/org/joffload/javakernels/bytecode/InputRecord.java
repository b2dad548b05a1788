package org.joffload.javakernels.bytecode;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.joffload.spi.ImageContent;

/**
 * What a translation has read, so that a later process can tell whether it would read the same. The text has the JDK's
 * version, the image's class file, and a line for each other class file with its name.
 */
public final class InputRecord {
    private static final int FIRST_HELPER = 2;

    private final List<String> lines = new ArrayList<>();
    private boolean isComplete = true;

    InputRecord(byte[] main) {
        lines.add(Runtime.version().toString());
        lines.add(Base64.getEncoder().encodeToString(main));
    }

    /** Does not parse anything, since most of a first translation's time goes to loading the code that does. */
    public static boolean isCurrent(ImageContent image, String text) {
        Optional<ClassLoader> loader = ClassFiles.loaderOf(image);
        if (loader.isEmpty()) {
            return false;
        }
        InputRecord now = new InputRecord(ClassFiles.of(image));
        String[] earlier = text.split("\n", -1);
        try {
            for (int line = FIRST_HELPER; line < earlier.length; line++) {
                String name = earlier[line].substring(earlier[line].indexOf(' ') + 1);
                ClassFiles.load(loader.get(), name)
                        .ifPresent(type -> ClassFiles.read(type).ifPresent(file -> now.add(type, file)));
            }
        } catch (LinkageError translationWillSay) {
            return false;
        }
        return now.text().equals(Optional.of(text));
    }

    void add(Class<?> type, byte[] file) {
        // The version stands for the JDK's classes.
        if (type.getClassLoader() != null) {
            lines.add(Base64.getEncoder().encodeToString(file) + " " + type.getName());
        }
    }

    /** Notes something that no class file shows, such as the value of a field. */
    void addUnknown() {
        isComplete = false;
    }

    Optional<String> text() {
        return isComplete ? Optional.of(String.join("\n", lines)) : Optional.empty();
    }
}
