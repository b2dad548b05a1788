package org.joffload.loader.image;

import java.util.ArrayList;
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
    public static Ranking of(List<Candidate> candidates, String deviceId, CompileTarget device) {
        Candidate best = null;
        Fit.Accepted bestFit = null;
        List<String> refusals = new ArrayList<>();
        for (Candidate candidate : candidates) {
            ImageInfo info = candidate instanceof Candidate.Foreign
                    ? ImageInfo.ofSource(device.dialect().language())
                    : candidate.info();
            Fit fit = info.obstacle().isPresent()
                    ? new Fit.Refused(info.obstacle().get())
                    : device.fit(info);
            if (fit instanceof Fit.Refused(String reason)) {
                refusals.add(describe(candidate) + " on " + deviceId + ": " + reason);
            } else if (fit instanceof Fit.Accepted accepted && (bestFit == null || beats(accepted, bestFit))) {
                best = candidate;
                bestFit = accepted;
            }
        }
        return new Ranking(Optional.ofNullable(best), refusals);
    }

    public static ImageException nothingFits(String where, List<String> refusals) {
        return new ImageException("no image fits " + where + ":\n  " + String.join("\n  ", refusals));
    }

    private static boolean beats(Fit.Accepted fit, Fit.Accepted other) {
        return fit.level() == other.level()
                ? fit.score() > other.score()
                : fit.level().compareTo(other.level()) < 0;
    }

    private static String describe(Candidate candidate) {
        ImageInfo info = candidate.info();
        return candidate.name() + " (" + info.format() + (info.target().isEmpty() ? "" : " for " + info.target()) + ")";
    }
}
