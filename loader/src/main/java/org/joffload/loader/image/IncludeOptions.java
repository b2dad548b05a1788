package org.joffload.loader.image;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Compiler options, with those that name headers taken out, so that the headers count in the cache's key.
 *
 * @param folders from {@code -I} and its kin
 * @param forcedHeaders from {@code -include}
 * @param others the rest
 */
record IncludeOptions(List<String> folders, List<String> forcedHeaders, List<String> others) {
    private static final List<String> FOLDER_FLAGS = List.of("-I", "-isystem", "-iquote", "--include-path");
    private static final List<String> HEADER_FLAGS = List.of("-include", "--pre-include");

    static IncludeOptions of(List<String> options) {
        IncludeOptions sorted = new IncludeOptions(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Iterator<String> words = options.iterator();
        while (words.hasNext()) {
            String option = words.next();
            if (!take(FOLDER_FLAGS, option, words, sorted.folders)
                    && !take(HEADER_FLAGS, option, words, sorted.forcedHeaders)
                    && !option.isBlank()) {
                sorted.others.add(option);
            }
        }
        return sorted;
    }

    private static boolean take(List<String> flags, String option, Iterator<String> following, List<String> values) {
        for (String flag : flags) {
            if (option.startsWith(flag)) {
                String value = option.substring(flag.length()).replaceFirst("^[= ]+", "");
                if (value.isEmpty() && !following.hasNext()) {
                    throw new IllegalArgumentException("the compiler option " + flag + " needs a value");
                }
                values.add(value.isEmpty() ? following.next() : value);
                return true;
            }
        }
        return false;
    }
}
