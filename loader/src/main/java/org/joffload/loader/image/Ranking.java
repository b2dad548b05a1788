package org.joffload.loader.image;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.joffload.ImageException;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Fit;
import org.joffload.spi.ImageInfo;

/**
 * How a list of candidates fits one device.
 *
 * @param best the best fit; among equals, the one listed first
 * @param refusals a line for each candidate that does not fit
 */
public record Ranking(Optional<Candidate> best, List<String> refusals) {
    private static final Comparator<Fit.Accepted> BETTER_FIRST = Comparator.comparing(Fit.Accepted::level)
            .thenComparing(Comparator.comparingInt(Fit.Accepted::score).reversed());

    public static Ranking of(List<Candidate> candidates, String deviceId, CompileTarget device) {
        Candidate best = null;
        Fit.Accepted bestFit = null;
        List<String> refusals = new ArrayList<>();
        for (Candidate candidate : candidates) {
            ImageInfo info = candidate instanceof Candidate.Foreign
                    ? ImageInfo.ofSource(device.dialect().language())
                    : candidate.info();
            switch (info.obstacle().<Fit>map(Fit.Refused::new).orElseGet(() -> device.fit(info))) {
                case Fit.Accepted fit -> {
                    if (bestFit == null || BETTER_FIRST.compare(fit, bestFit) < 0) {
                        best = candidate;
                        bestFit = fit;
                    }
                }
                case Fit.Refused(String reason) ->
                    refusals.add(describe(candidate) + " on " + deviceId + ": " + reason);
            }
        }
        return new Ranking(Optional.ofNullable(best), refusals);
    }

    public static ImageException nothingFits(String where, List<String> refusals) {
        return new ImageException("no image fits " + where + ":\n  " + String.join("\n  ", refusals));
    }

    private static String describe(Candidate candidate) {
        ImageInfo info = candidate.info();
        return candidate.name() + " (" + info.format() + (info.target().isEmpty() ? "" : " for " + info.target()) + ")";
    }
}
