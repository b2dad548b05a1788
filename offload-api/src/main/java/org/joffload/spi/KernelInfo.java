package org.joffload.spi;

import java.util.List;

/**
 * A kernel's signature.
 *
 * @param name its name in the source, with its namespace
 * @param symbol its name in the binary
 * @param parameters its parameters
 */
public record KernelInfo(String name, String symbol, List<ParameterInfo> parameters) {
    /** Copies the list. */
    public KernelInfo {
        parameters = List.copyOf(parameters);
    }

    /** Lays the parameters out like the members of a C struct. Returns their offsets, and then where the last ends. */
    public int[] parameterOffsets() {
        int[] offsets = new int[parameters.size() + 1];
        int end = 0;
        for (int i = 0; i < parameters.size(); i++) {
            ParameterInfo parameter = parameters.get(i);
            offsets[i] = Math.ceilDiv(end, parameter.alignment()) * parameter.alignment();
            end = offsets[i] + parameter.size();
        }
        offsets[parameters.size()] = end;
        return offsets;
    }
}
