package org.joffload.loader.headers;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.joffload.ImageException;
import org.joffload.spi.ImageContent;
import org.joffload.spi.Includes;

/**
 * Resolves the includes of one source, in any language.
 *
 * <p>Headers are found here, not by the compilers, for three reasons: the cache must know of an edit without a compiler
 * running; they may be UTF-16 or resources; and OpenCL drivers cannot be trusted with odd folder names. One that is not
 * found is left to the compiler, which has its own headers and names a missing one.
 */
public final class SearchOrder {
    private enum Kind {
        GIVEN,
        INCLUDE_PATH,
        BESIDE_MAIN_FILE,
        SYSTEM
    }

    /** The hidden names start with the folders of NVIDIA's libraries that are there. */
    private record Step(Kind kind, HeaderFolder folder, List<String> hidden) {
        Step(Kind kind, HeaderFolder folder) {
            this(kind, folder, List.of());
        }
    }

    // One file of each of libcu++, CUB and Thrust, which come with the toolkit and also by themselves.
    private static final List<String> OF_CCCL =
            List.of("cub/block/block_load.cuh", "cuda/std/type_traits", "nv/target", "thrust/device_vector.h");

    private final String mainName;
    private final Map<String, String> given;
    private final List<Step> steps = new ArrayList<>();
    private final List<String> identity = new ArrayList<>();

    private SearchOrder(String mainName, Map<String, String> given) {
        this.mainName = mainName;
        this.given = given;
        steps.add(new Step(Kind.GIVEN, new HeaderFolder.Given(given, "")));
        new TreeMap<>(given).forEach((name, text) -> identity.addAll(List.of("header " + name, text)));
    }

    /** The system's folders are those of installed software. */
    public static SearchOrder of(
            ImageContent content, List<String> folders, List<String> systemFolders, HeaderFiles files) {
        SearchOrder order = new SearchOrder(content.name(), content.headers());
        folders.forEach(folder -> order.addOnDisk(Kind.INCLUDE_PATH, folder));
        content.folder()
                .ifPresent(folder -> content.resourceOwner()
                        .ifPresentOrElse(
                                owner -> order.addResources(files.rootOfResources(owner), folder),
                                () -> order.addOnDisk(Kind.BESIDE_MAIN_FILE, folder)));
        systemFolders.forEach(folder -> order.addOnDisk(Kind.SYSTEM, folder));
        return order;
    }

    /** For source that is in no file. */
    public static SearchOrder of(Map<String, String> given, List<Path> folders) {
        SearchOrder order = new SearchOrder("the source", given);
        folders.forEach(folder -> order.addOnDisk(Kind.INCLUDE_PATH, folder.toString()));
        return order;
    }

    /** Returns all that decides where a search leads, beside the files themselves. */
    public List<String> identity() {
        return identity;
    }

    /** Returns the headers that were given as text. */
    public Map<String, String> given() {
        return given;
    }

    /** Returns the search as the main file sees it. */
    public Includes includes(Lookups lookups) {
        HeaderFolder own = steps.stream()
                .filter(step -> step.kind() == Kind.BESIDE_MAIN_FILE)
                .findFirst()
                .orElse(steps.getFirst())
                .folder();
        return new Includer(lookups, new HeaderFolder.Found("", mainName, "", own), 0, false);
    }

    /** Returns the include paths that have the user's choice of NVIDIA's libraries, which only its compiler can read. */
    public List<Path> foldersOfToolkitLibraries() {
        return steps.stream()
                .filter(step ->
                        step.kind() == Kind.INCLUDE_PATH && !step.hidden().isEmpty())
                .map(step -> ((HeaderFolder.OnDisk) step.folder()).path())
                .toList();
    }

    List<Path> foldersOnDisk() {
        List<Path> folders = new ArrayList<>();
        for (Step step : steps) {
            if (step.kind() != Kind.SYSTEM && step.folder() instanceof HeaderFolder.OnDisk(Path path)) {
                // A compiler would look beside the main file first.
                folders.add(step.kind() == Kind.BESIDE_MAIN_FILE ? 0 : folders.size(), path);
            }
        }
        return folders;
    }

    private void addResources(String root, String folder) {
        identity.add(root + folder);
        steps.add(new Step(Kind.BESIDE_MAIN_FILE, new HeaderFolder.InResources(root, folder)));
    }

    private void addOnDisk(Kind kind, String folder) {
        // The host's compiler searches the environment's folders too, so even those that are passed over count.
        boolean isPassedOver = kind != Kind.BESIDE_MAIN_FILE && isToolkit(folder);
        List<String> hidden = kind == Kind.BESIDE_MAIN_FILE ? List.of() : librariesOfToolkitIn(folder);
        identity.add(kind + " " + isPassedOver + " " + hidden + " " + new File(folder).getAbsolutePath());
        try {
            if (!isPassedOver) {
                steps.add(new Step(kind, new HeaderFolder.OnDisk(Path.of(folder).toAbsolutePath()), hidden));
            }
        } catch (InvalidPathException e) {
            if (kind != Kind.SYSTEM) {
                throw e;
            }
        }
    }

    /** A vendor's own headers suit only its compilers, and each back end provides what kernels use of them. */
    private static boolean isToolkit(String folder) {
        return (new File(folder, "crt/host_defines.h").isFile() || new File(folder, "hip/hip_version.h").isFile())
                && !new File(folder, "stdio.h").isFile();
    }

    private static List<String> librariesOfToolkitIn(String folder) {
        return OF_CCCL.stream()
                .filter(mark -> new File(folder, mark).isFile())
                .map(mark -> mark.substring(0, mark.indexOf('/') + 1))
                .toList();
    }

    /** A file that includes others. */
    private final class Includer implements Includes {
        private final Lookups lookups;
        private final HeaderFolder.Found file;
        private final int nextStep;
        private final boolean isOfSystem;
        // A preprocessor makes several passes.
        private final Map<String, Optional<Header>> quoted = new HashMap<>();
        private final Map<String, Optional<Header>> angled = new HashMap<>();

        Includer(Lookups lookups, HeaderFolder.Found file, int nextStep, boolean isOfSystem) {
            this.lookups = lookups;
            this.file = file;
            this.nextStep = nextStep;
            this.isOfSystem = isOfSystem;
        }

        @Override
        public Optional<Header> find(String name, boolean isQuoted) {
            return isQuoted
                    ? quoted.computeIfAbsent(name, this::findQuoted)
                    : angled.computeIfAbsent(name, _ -> inSteps(0, name, false));
        }

        private Optional<Header> findQuoted(String name) {
            boolean givenComesFirst = !(file.folder() instanceof HeaderFolder.Given);
            return (givenComesFirst ? inStep(0, name, true) : Optional.<Header>empty())
                    .or(() -> beside(name))
                    .or(() -> inSteps(0, name, true));
        }

        @Override
        public Optional<Header> findNext(String name) {
            return inSteps(nextStep, name, false);
        }

        @Override
        public void dependOn(Path path) {
            lookups.noteOfCompiler(path);
        }

        private Optional<Header> beside(String name) {
            return read(file.folder(), name).map(found -> header(found, nextStep, isOfSystem));
        }

        private Optional<Header> inSteps(int first, String name, boolean isQuoted) {
            for (int step = first; step < steps.size(); step++) {
                Optional<Header> found = inStep(step, name, isQuoted);
                if (found.isPresent()) {
                    return found;
                }
            }
            return new File(name).isAbsolute()
                    ? read(new HeaderFolder.OnDisk(Path.of("/")), name).map(found -> header(found, 0, false))
                    : Optional.empty();
        }

        private Optional<Header> inStep(int index, String name, boolean isQuoted) {
            Step step = steps.get(index);
            // Without an extension it is a standard header, and a program called "vector" beside the file is not it.
            if (step.kind() == Kind.BESIDE_MAIN_FILE && !isQuoted && !name.contains(".")) {
                return Optional.empty();
            }
            if (step.hidden().contains(name.substring(0, name.indexOf('/') + 1))) {
                return Optional.empty();
            }
            // A wrapper may include the system's header of its own name.
            return read(step.folder(), name)
                    .filter(found -> isQuoted || !found.identity().equals(file.identity()))
                    .map(found -> header(found, index + 1, step.kind() == Kind.SYSTEM));
        }

        private Header header(HeaderFolder.Found found, int after, boolean ofSystem) {
            return new Header(
                    found.identity(),
                    found.name(),
                    found.text(),
                    ofSystem,
                    new Includer(lookups, found, after, ofSystem));
        }

        private Optional<HeaderFolder.Found> read(HeaderFolder folder, String name) {
            try {
                return folder.find(name, lookups);
            } catch (IOException e) {
                throw new ImageException("cannot read the header " + name + " of " + file.name() + ": " + e, e);
            }
        }
    }
}
