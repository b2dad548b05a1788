package org.joffload.benchmarks.pairs;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The part of a command line that names pairs. */
public final class PairChoice {
    @Parameters(paramLabel = "KERNEL", converter = ByName.class, description = "Takes only these pairs.")
    private List<Pair> named = new ArrayList<>();

    /** The command line fills it in. */
    public PairChoice() {}

    /** Returns the pairs that are named, or all if none is. */
    public List<Pair> pairs() {
        return Pair.ALL.stream()
                .filter(pair -> named.isEmpty() || named.contains(pair))
                .toList();
    }

    static final class ByName implements ITypeConverter<Pair> {
        @Override
        public Pair convert(String name) {
            return Pair.ALL.stream()
                    .filter(pair -> pair.name().equals(name))
                    .findFirst()
                    .orElseThrow(
                            () -> new TypeConversionException("there is no pair " + name + "; there are " + Pair.ALL));
        }
    }
}
