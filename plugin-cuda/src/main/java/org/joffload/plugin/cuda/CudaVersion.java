package org.joffload.plugin.cuda;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of CUDA, such as 12.4. */
record CudaVersion(int major, int minor) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

    static Optional<CudaVersion> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(new CudaVersion(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    /** Returns the first release that knows a version of PTX. Since 11.0 the two have moved in step, but for one gap. */
    static Optional<CudaVersion> forPtx(String ptxVersion) {
        return parse(ptxVersion)
                .filter(ptx -> ptx.major >= 7)
                .map(ptx ->
                        new CudaVersion(ptx.major + 4, ptx.major == 8 && ptx.minor >= 6 ? ptx.minor + 1 : ptx.minor));
    }

    boolean isAfter(CudaVersion other) {
        return major != other.major ? major > other.major : minor > other.minor;
    }

    @Override
    public String toString() {
        return major + "." + minor;
    }
}
