package org.joffload.plugin.host;

import java.util.List;
import java.util.Map;
import org.joffload.DeviceKind;
import org.joffload.spi.Plugin;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.PluginSettings;

/** The CPU as a device. It is always there. */
public final class HostProvider implements PluginProvider {
    static final String NAME = "host";

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    @Override
    public Map<DeviceKind, Integer> autoRanks() {
        return Map.of(DeviceKind.HOST, 400);
    }

    @Override
    public Plugin open(PluginSettings settings) {
        return new HostPlugin(settings);
    }
}
