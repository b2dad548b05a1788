package org.joffload.plugin.amdgpu;

import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.joffload.plugin.common.Downcalls;
import org.joffload.plugin.common.LibraryFolders;
import org.joffload.plugin.common.SignalGuard;

/** HIP's library. It is looked for when this class is first used. */
final class HipLibrary {
    static final List<String> NAMES = List.of("libamdhip64.so.7", "libamdhip64.so.6");
    static final List<String> FILES = LibraryFolders.ofThisMachine().find(Rocm.HABITS, NAMES).stream()
            .map(Path::toString)
            .toList();
    static final Optional<SymbolLookup> SYMBOLS = SignalGuard.call(() -> Downcalls.library(FILES));

    private HipLibrary() {}
}
