package org.joffload.plugin.amdgpu;

import java.util.List;
import java.util.stream.IntStream;
import org.joffload.DeviceInfo;
import org.joffload.NoDeviceException;
import org.joffload.plugin.common.SignalGuard;
import org.joffload.plugin.common.gpu.DriverError;
import org.joffload.plugin.common.gpu.GpuDevice;
import org.joffload.spi.Plugin;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginSettings;

/** The initialised HIP runtime. */
final class AmdgpuPlugin implements Plugin {
    private static final int INVALID_DEVICE = 101;
    // HIP 6.4, from which on code objects of version 6 and generic targets are sure to load.
    private static final long FIRST_WITH_VERSION_6 = 60_400_000;

    private final PluginSettings settings;
    private final String version;
    private final boolean readsVersion6;
    private final List<HipCard> cards;

    AmdgpuPlugin(PluginSettings settings) {
        this.settings = settings;
        int status = SignalGuard.initialise(() -> HipCommands.INIT.status(0));
        // Some releases give the second code when there is no GPU.
        if (status == DriverError.NO_DEVICE || status == INVALID_DEVICE) {
            throw new NoDeviceException(
                    "HIP found no GPU: " + HipCommands.ALL.errorName().apply(status));
        }
        HipCommands.ALL.check("hipInit", status);
        long number = HipCommands.result(HipCommands.VERSION);
        version = number / 10_000_000 + "." + number / 100_000 % 100;
        readsVersion6 = number >= FIRST_WITH_VERSION_6;
        cards = IntStream.range(0, (int) HipCommands.result(HipCommands.DEVICE_COUNT))
                .mapToObj(HipCard::read)
                .toList();
    }

    @Override
    public List<DeviceInfo> devices() {
        return cards.stream().map(HipCard::info).toList();
    }

    @Override
    public PluginDevice open(int index) {
        HipCard card = cards.get(index);
        return new GpuDevice(
                card.info(), new HipSetup(index, version), new AmdgpuTarget(card.target(), readsVersion6, settings));
    }
}
