package org.joffload.spi;

import java.util.List;
import java.util.stream.Stream;

/**
 * How the objects that a user passes become the parameters of a {@link TranslatedKernel}, and what its code takes for granted
 * about them. A lambda is its kernel's only argument.
 *
 * @param declarations the parameters as the user wrote them
 * @param inputs one for each of the kernel's parameters; none if those are the user's own
 * @param guards what the code was written for
 * @param constants the static values that were built into the code, and could change
 * @param sizes the arrays whose lengths follow from each launch
 */
public record Binding(
        List<String> declarations, List<Input> inputs, List<Guard> guards, List<Path> constants, List<Size> sizes) {
    /** For a kernel that takes its arguments as they are. */
    public static final Binding NONE = new Binding(List.of(), List.of(), List.of(), List.of(), List.of());

    /** Copies the lists. */
    public Binding {
        declarations = List.copyOf(declarations);
        inputs = List.copyOf(inputs);
        guards = List.copyOf(guards);
        constants = List.copyOf(constants);
        sizes = List.copyOf(sizes);
    }

    /** Returns whether the user's arguments are the kernel's, with nothing to work out. */
    public boolean isDirect() {
        return declarations.isEmpty() && inputs.isEmpty() && guards.isEmpty() && sizes.isEmpty();
    }

    void checkIsFor(List<ParameterInfo> parameters) {
        Stream<Path> paths =
                Stream.concat(inputs.stream().map(Input::path), guards.stream().map(Guard::path));
        if ((!isDirect() && inputs.size() != parameters.size())
                || paths.anyMatch(path -> path.argument() < Path.STATIC || path.argument() >= declarations.size())) {
            throw new IllegalArgumentException("its binding does not suit its " + parameters.size() + " parameters");
        }
    }

    /**
     * A field, or a value that a lambda has captured.
     *
     * @param owner the binary name of the class that declares the field; empty for a lambda
     * @param name the field's name, or the number of the captured value
     */
    public record Member(String owner, String name) {}

    /**
     * The way to a value.
     *
     * @param argument the index of the argument that it starts at, or {@link #STATIC} if its first member is a static field
     * @param members what is read from there on, in order
     */
    public record Path(int argument, List<Member> members) {
        /** Stands for no argument. */
        public static final int STATIC = -1;

        /** Copies the list. */
        public Path {
            members = List.copyOf(members);
        }

        /** Returns the path that goes one member further. */
        public Path then(Member member) {
            return new Path(
                    argument, Stream.concat(members.stream(), Stream.of(member)).toList());
        }

        /** Returns the path without its last member. */
        public Path parent() {
            return new Path(argument, members.subList(0, members.size() - 1));
        }
    }

    /** What a parameter gets of a value. */
    public enum View {
        /** The number, primitive array or buffer itself. */
        VALUE,
        /** An enum's ordinal. */
        ORDINAL,
        /** A segment or a buffer, as bytes. */
        BYTES,
        /** The number of those bytes. */
        BYTE_SIZE,
        /** The length of an array of objects or of arrays. */
        LENGTH,
        /** One of the primitive arrays that such an array is packed into. */
        COLUMN,
        /** The column that marks the stored elements, where the kernel reads none of them. They may then be null. */
        ONLY_STORED,
        /** The greatest number in a column of rows' lengths. */
        LONGEST_ROW,
        /** Zero, for such an array whose elements are read but none of their columns. It must still have no null. */
        CHECKED
    }

    /**
     * Where a parameter's value comes from.
     *
     * @param path the user's value
     * @param view what is taken of it
     * @param column the column that the view is about, or else 0
     */
    public record Input(Path path, View view, int column) {}

    /**
     * A condition for running the code.
     *
     * @param path a reference
     * @param shape names the class that it must have
     */
    public record Guard(Path path, String shape) {}

    /**
     * A shared or local array whose length is worked out for each launch.
     *
     * @param capacity the elements that the code has room for
     * @param length the most that a launch needs
     */
    public record Size(int capacity, Term length) {}

    /**
     * A part of a {@link Size}'s formula.
     *
     * @param operator {@code CONSTANT}, {@code PARAMETER}, {@code LENGTH} or {@code BLOCK_SIZE}; or the name of one of
     *     the JVM's instructions on ints and longs, or a name in their style such as {@code IMIN}
     * @param number the constant, or the index of the parameter or the axis
     * @param operands what an operator works on
     */
    public record Term(String operator, long number, List<Term> operands) {
        /** Copies the list. */
        public Term {
            operands = List.copyOf(operands);
        }
    }
}
