package org.joffload.loader.image;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.joffload.loader.headers.Lookups;
import org.joffload.loader.headers.SearchOrder;
import org.joffload.spi.Source;

/**
 * A source that is ready for a compiler.
 *
 * @param searches where the compiler will look for each unit's headers; none if they have been gathered into the source
 * @param isCacheable false if the compiler may read headers that are not known to us
 */
record Assembled(Source source, List<SearchOrder> searches, boolean isCacheable) {
    Assembled forKernel(String name) {
        return new Assembled(source.forKernel(name), searches, isCacheable);
    }

    Assembled linkedWith(Assembled other) {
        return new Assembled(
                source.withLinked(Stream.concat(source.linked().stream(), Stream.of(other.source))
                        .toList()),
                Stream.concat(searches.stream(), other.searches.stream()).toList(),
                isCacheable && other.isCacheable);
    }

    String key(String compilerIdentity) {
        String key = CacheKey.of(source, compilerIdentity);
        for (SearchOrder search : searches) {
            key = CacheKey.of(key, search.identity());
        }
        return key;
    }

    /** Returns the source for one compile. */
    Source reading(Lookups lookups) {
        List<Source> units = new ArrayList<>(source.units());
        for (int i = 0; i < searches.size(); i++) {
            units.set(i, units.get(i).withIncludes(searches.get(i).includes(lookups)));
        }
        return units.getFirst().withLinked(units.subList(1, units.size()));
    }

    /** Returns the texts that are in no file. */
    Stream<String> texts() {
        return Stream.concat(
                source.units().stream()
                        .flatMap(unit -> Stream.concat(Stream.of(unit.text()), unit.headers().values().stream())),
                searches.stream().flatMap(search -> search.given().values().stream()));
    }
}
