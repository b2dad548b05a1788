package org.joffload.plugin.host.lowering;

import java.util.List;

/**
 * A kernel or global that the lowered source exports.
 *
 * @param number identifies its record in the binary
 * @param name its name with its namespace
 * @param parameters for a kernel, the text of each parameter
 */
public record Export(int number, String name, List<String> parameters) {
    /** Returns the entry function of a kernel, or the pointer to a global. */
    public String symbol() {
        return "joffload_export_" + number;
    }
}
