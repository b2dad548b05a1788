package org.joffload.loader.headers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads headers for one compile, and lists where it has looked, for the cache to check its binary against. */
public final class Lookups {
    private final HeaderFiles files;
    private final long startMillis = System.currentTimeMillis();
    private final Map<String, Optional<String>> texts = new HashMap<>();
    private final Map<String, String> identities = new HashMap<>();
    private final List<Lookup> ours = new ArrayList<>();
    private final Set<Path> ofCompiler = new LinkedHashSet<>();

    Lookups(HeaderFiles files) {
        this.files = files;
    }

    /** Call it when the compile has ended. */
    public List<Lookup> made() {
        List<Lookup> all = new ArrayList<>(ours);
        ofCompiler.forEach(file -> all.add(new Lookup(file.toString(), true, outcomeOf(file.toFile()))));
        return all;
    }

    Optional<String> read(String place) throws IOException {
        if (!texts.containsKey(place)) {
            HeaderFiles.Content content = files.at(place);
            ours.add(new Lookup(place, false, content.outcome()));
            // The include may be in a branch that is never compiled, so it is the compiler that must object.
            texts.put(
                    place,
                    content.bytes()
                            .map(bytes -> SourceText.decode(bytes).orElse("#error this header is not a text file\n")));
        }
        return texts.getOrDefault(place, Optional.empty());
    }

    String identityOf(Path file) {
        return identities.computeIfAbsent(file.toString(), _ -> {
            try {
                return file.toRealPath().toString();
            } catch (IOException goneSinceItWasRead) {
                return file.normalize().toString();
            }
        });
    }

    /** One missing folder stands for all the files that are missing with it. */
    void noteOfCompiler(Path file) {
        Path place = file.toAbsolutePath();
        for (Path above = place.getParent(); above != null && !above.toFile().exists(); above = above.getParent()) {
            place = above;
        }
        ofCompiler.add(place);
    }

    private long outcomeOf(File file) {
        long outcome = HeaderFiles.outcomeOf(file);
        // A time in the future is that of another machine's clock.
        long changed = file.lastModified();
        boolean changedMeanwhile = changed > startMillis && changed <= System.currentTimeMillis();
        return changedMeanwhile && outcome != Lookup.FOLDER ? Lookup.UNKNOWN : outcome;
    }
}
