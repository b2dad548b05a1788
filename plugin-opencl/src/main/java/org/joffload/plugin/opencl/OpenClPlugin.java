package org.joffload.plugin.opencl;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.joffload.DeviceInfo;
import org.joffload.NoDeviceException;
import org.joffload.OffloadException;
import org.joffload.spi.Plugin;
import org.joffload.spi.PluginDevice;

/** Numbers the usable devices of all platforms. A platform that fails does not hide the others. */
final class OpenClPlugin implements Plugin {
    // Drivers set themselves up on the first call, and not all of them do so thread-safely.
    private static final Object DISCOVERY = new Object();

    private final List<FoundDevice> devices = new ArrayList<>();

    private final Duration compileTimeout;

    OpenClPlugin(Duration compileTimeout) {
        this.compileTimeout = compileTimeout;
        List<String> failures = new ArrayList<>();
        List<String> unusable = new ArrayList<>();
        synchronized (DISCOVERY) {
            List<cl_platform_id> platforms = Setup.platforms();
            if (platforms.isEmpty()) {
                throw new NoDeviceException("the OpenCL library found no driver");
            }
            for (cl_platform_id platform : platforms) {
                try {
                    DriverLock.engageFor(Setup.info(platform).text(CL.CL_PLATFORM_NAME));
                    for (cl_device_id device : Setup.devices(platform)) {
                        FoundDevice.whyUnusable(platform, device)
                                .ifPresentOrElse(
                                        unusable::add,
                                        () -> devices.add(FoundDevice.read(platform, device, devices.size())));
                    }
                } catch (OffloadException e) {
                    failures.add(String.valueOf(e.getMessage()));
                }
            }
        }
        if (devices.isEmpty() && !failures.isEmpty()) {
            throw new OffloadException(String.join("; ", failures));
        }
        if (devices.isEmpty() && !unusable.isEmpty()) {
            throw new NoDeviceException(String.join("; ", unusable));
        }
    }

    @Override
    public List<DeviceInfo> devices() {
        return devices.stream().map(FoundDevice::info).toList();
    }

    @Override
    public PluginDevice open(int index) {
        return new OpenClDevice(devices.get(index), compileTimeout);
    }
}
