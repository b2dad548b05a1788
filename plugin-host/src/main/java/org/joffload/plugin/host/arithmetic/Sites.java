package org.joffload.plugin.host.arithmetic;

import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.cudafrontend.tokens.Tokens;

/** All that is rewritten in one source, which changes with what the compiler says. */
final class Sites {
    /** An error further than this many tokens from a site is not put down to it. */
    private static final int REACH = 64;

    private final List<Site> written;
    private final ImplicitConversions implicit;

    Sites(Tokens tokens, boolean isForClang) {
        Syntax syntax = new Syntax(tokens);
        written = Stream.of(Casts.in(syntax), Shifts.in(syntax), isForClang ? List.<Site>of() : Updates.in(syntax))
                .flatMap(List::stream)
                .toList();
        implicit = new ImplicitConversions(syntax);
    }

    List<Wrap> wraps() {
        return all().flatMap(site -> site.wraps().stream()).toList();
    }

    /** Returns whether the wraps are only fit for a check of the syntax. */
    boolean isAsking() {
        return all().anyMatch(Site::isAsking);
    }

    /** Returns whether {@link #wraps} is worth another try. */
    boolean learn(Diagnostics diagnostics) {
        if (diagnostics.hasErrors()) {
            // The compiler has not seen everything, and what it has seen may be the mistake's doing.
            Set<Site> blamed = blame(diagnostics.errors());
            blamed.forEach(Site::stepBack);
            return !blamed.isEmpty();
        }
        all().forEach(Site::markCompiled);
        return implicit.learn(diagnostics.conversions());
    }

    private Set<Site> blame(List<Integer> errors) {
        Set<Site> hit =
                errors.stream().flatMap(token -> nearest(token, 1).stream()).collect(toSet());
        // Later errors may only follow from the first.
        return hit.isEmpty()
                ? errors.stream()
                        .limit(1)
                        .flatMap(token -> nearest(token, REACH).stream())
                        .collect(toSet())
                : hit;
    }

    private Optional<Site> nearest(int token, int reach) {
        return all().filter(site -> site.mayCauseErrors() && site.distanceTo(token) <= reach)
                .min(Comparator.<Site>comparingInt(site -> site.distanceTo(token))
                        .thenComparingInt(Site::length));
    }

    private Stream<Site> all() {
        return Stream.concat(written.stream(), implicit.sites().stream());
    }
}
