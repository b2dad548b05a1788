package org.joffload.loader;

import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.joffload.OffloadException;

/**
 * Tells the user the whole flag when native access is refused. The JVM names one module at a time, from deep inside a
 * class's initialiser. Each jar lists the modules that it needs the access for.
 */
final class NativeAccess {
    private static final String NEEDS = "META-INF/joffload/native-access";
    private static final String CLASS_PATH = "ALL-UNNAMED";
    private static final String POLICY = "--illegal-native-access=";
    private static final Module OWN = NativeAccess.class.getModule();

    private NativeAccess() {}

    static void require() {
        Map<String, Module> modules = modulesByName();
        for (Module module : modules.values()) {
            if (!module.isNativeAccessEnabled() && isRefused()) {
                throw new OffloadException("native access is refused; run java with --enable-native-access="
                        + String.join(",", modules.keySet()));
            }
        }
    }

    private static Map<String, Module> modulesByName() {
        if (OWN.getLayer() == null) {
            return Map.of(CLASS_PATH, OWN);
        }
        Map<String, Module> modules = new TreeMap<>(Map.of(OWN.getName(), OWN));
        for (String name : NameLists.read(NEEDS)) {
            Optional<Module> module = OWN.getLayer().findModule(name);
            modules.put(
                    module.isPresent() ? name : CLASS_PATH,
                    module.orElse(OWN.getClassLoader().getUnnamedModule()));
        }
        return modules;
    }

    /** Returns whether a module without the access gets an exception, and not just a warning. */
    @SuppressWarnings("restricted")
    private static boolean isRefused() {
        if (OWN.isNativeAccessEnabled()) {
            return ModuleLayer.boot().findModule("java.management").isPresent() && optionsDeny();
        }
        try {
            var _ = MemorySegment.NULL.reinterpret(0);
            return false;
        } catch (IllegalCallerException refused) {
            return true;
        }
    }

    private static boolean optionsDeny() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith(POLICY))
                .reduce((_, last) -> last)
                .equals(Optional.of(POLICY + "deny"));
    }
}
