package org.joffload.plugin.opencl;

import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.LibUtils;
import org.joffload.DeviceKind;
import org.joffload.NoDeviceException;
import org.joffload.plugin.common.BundledLibrary;
import org.joffload.spi.Plugin;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.PluginSettings;

/** The devices of every installed OpenCL platform. */
public final class OpenClProvider implements PluginProvider {
    static final String NAME = "opencl";

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    @Override
    public Map<DeviceKind, Integer> autoRanks() {
        return Map.of(DeviceKind.GPU, 300, DeviceKind.CPU, 500, DeviceKind.ACCELERATOR, 510);
    }

    @Override
    public Plugin open(PluginSettings settings) {
        if (OpenClLibrary.SYMBOLS.isEmpty()) {
            throw new NoDeviceException(
                    "no OpenCL library was found (tried " + String.join(", ", OpenClLibrary.NAMES) + ")");
        }
        BundledLibrary.load(CL.class, LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName("JOCL_2_0_6")));
        return new OpenClPlugin(settings.compileTimeout());
    }
}
