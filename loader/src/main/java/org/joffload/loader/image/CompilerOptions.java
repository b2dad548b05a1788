package org.joffload.loader.image;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The user's options, sorted by kind. Headers and macros are dealt with here and never reach a compiler as options, so
 * they mean the same on every back end, and the headers count in the cache's key.
 *
 * @param folders from {@code -I} and its kin
 * @param laterFolders from {@code -isystem}, which are searched after those
 * @param systemFolders from {@code -idirafter}, which are searched last
 * @param forcedHeaders from {@code -include}
 * @param macros a directive for each {@code -D} and {@code -U}
 * @param others the rest, a word to a string, without quotes
 */
record CompilerOptions(
        List<String> folders,
        List<String> laterFolders,
        List<String> systemFolders,
        List<String> forcedHeaders,
        List<String> macros,
        List<String> others) {
    /** Throws an {@link IllegalArgumentException} for what is ambiguous or incomplete. */
    static CompilerOptions of(List<String> strings) {
        CompilerOptions sorted = new CompilerOptions(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        Iterator<String> following = strings.iterator();
        while (following.hasNext()) {
            OptionText text = new OptionText(following.next());
            while (text.hasMore()) {
                sorted.takeOption(text, following);
            }
        }
        return sorted;
    }

    /** OpenCL's drivers differ in whether such quotes make a string, so people mean either. */
    void refuseQuotedMacros() {
        for (String macro : macros) {
            if (macro.matches("#define \\S+ \"[^\"]*\"")) {
                throw new IllegalArgumentException("the compiler options have " + macro
                        + ", and in OpenCL those quotes may or may not make a string; leave them out, or give a string to"
                        + " define(name, value)");
            }
        }
    }

    private void takeOption(OptionText text, Iterator<String> following) {
        if (text.takeFlag("-idirafter", "--include-directory-after")) {
            systemFolders.add(text.orNext(following).takePath());
        } else if (text.takeFlag("-isystem", "--system-include")) {
            laterFolders.add(text.orNext(following).takePath());
        } else if (text.takeFlag("-I", "-iquote", "--include-path", "--include-directory")) {
            folders.add(text.orNext(following).takePath());
        } else if (text.takeFlag("-include", "--pre-include", "-imacros")) {
            forcedHeaders.add(text.orNext(following).takePath());
        } else if (text.takeFlag("-D", "--define-macro")) {
            String[] parts = text.orNext(following).takeMacro().split("=", 2);
            macros.add("#define " + parts[0] + " " + (parts.length > 1 ? parts[1] : "1"));
        } else if (text.takeFlag("-U", "--undefine-macro")) {
            macros.add("#undef " + text.orNext(following).takeMacro());
        } else {
            others.addAll(text.takeOther(following));
        }
    }
}
