package org.joffload.plugin.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.joffload.DeviceInfo;
import org.joffload.DeviceKind;
import org.joffload.DeviceLimits;
import org.joffload.Extent;
import org.joffload.spi.CardLocation;
import org.joffload.spi.Dialect;
import org.joffload.spi.ImageFormat;

/**
 * What the driver says about a device, asked once.
 *
 * @param platform its platform
 * @param handle the device
 * @param info what the dispatcher is told
 * @param driver the names and versions on which its binaries depend
 * @param hasCompiler whether it builds source
 * @param location where its card is
 */
record FoundDevice(
        cl_platform_id platform,
        cl_device_id handle,
        DeviceInfo info,
        String driver,
        boolean hasCompiler,
        Optional<CardLocation> location) {
    private static final int CL_DEVICE_UUID_KHR = 0x106A;
    private static final long MAX_UNSIGNED_INT = 0xFFFF_FFFFL;
    private static final Pattern TOO_OLD = Pattern.compile("OpenCL 1\\.[01]\\b.*");

    /** Goes by the versions: the loader has every function, whatever the driver behind it has. */
    static Optional<String> whyUnusable(cl_platform_id platform, cl_device_id handle) {
        InfoReader device = Setup.info(handle);
        String name = device.text(CL.CL_DEVICE_NAME);
        for (String version :
                List.of(Setup.info(platform).text(CL.CL_PLATFORM_VERSION), device.text(CL.CL_DEVICE_VERSION))) {
            if (TOO_OLD.matcher(version).matches()) {
                return Optional.of(name + " has " + version + ", and 1.2 is needed");
            }
        }
        return device.number(CL.CL_DEVICE_AVAILABLE) == 0 ? Optional.of(name + " is not available") : Optional.empty();
    }

    static FoundDevice read(cl_platform_id platform, cl_device_id handle, int index) {
        InfoReader device = Setup.info(handle);
        DeviceInfo info = new DeviceInfo(
                OpenClProvider.NAME,
                index,
                device.text(CL.CL_DEVICE_NAME),
                kindOf(device.number(CL.CL_DEVICE_TYPE)),
                uuidOf(device),
                (int) device.number(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                device.number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
                limitsOf(device));
        String driver = String.join(
                "\n",
                Setup.info(platform).text(CL.CL_PLATFORM_VERSION),
                info.name(),
                device.text(CL.CL_DEVICE_VERSION),
                device.text(CL.CL_DRIVER_VERSION));
        return new FoundDevice(
                platform,
                handle,
                info,
                driver,
                device.number(CL.CL_DEVICE_COMPILER_AVAILABLE) != 0,
                PciSlots.read(Setup.info(platform).text(CL.CL_PLATFORM_NAME), device));
    }

    /** Asks the driver each time: only a front end needs it, once for each load. */
    Dialect dialect() {
        InfoReader device = Setup.info(handle);
        String extensions = device.text(CL.CL_DEVICE_EXTENSIONS);
        long floats = device.number(CL.CL_DEVICE_SINGLE_FP_CONFIG);
        Set<Dialect.Feature> lacks = EnumSet.noneOf(Dialect.Feature.class);
        if (!extensions.contains("cl_khr_fp64")) {
            lacks.add(Dialect.Feature.DOUBLES);
        }
        if (!extensions.contains("cl_khr_int64_base_atomics")) {
            lacks.add(Dialect.Feature.WIDE_ATOMICS);
        }
        if ((floats & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0) {
            lacks.add(Dialect.Feature.EXACT_FLOAT_DIVISION);
        }
        if ((floats & CL.CL_FP_DENORM) == 0 || (floats & CL.CL_FP_INF_NAN) == 0) {
            lacks.add(Dialect.Feature.ALL_FLOATS);
        }
        // Oclgrind 21.10 does not know intrinsics that its own compiler makes of plain code, such as llvm.abs.
        if (isOclgrind()) {
            lacks.add(Dialect.Feature.OPTIMISER);
        }
        Set<Dialect.Extension> wanted = EnumSet.of(Dialect.Extension.VARIANTS);
        // A CPU device keeps the record itself in shared memory.
        if (info.kind() != DeviceKind.CPU && SharedMemory.isOfferedBy(this)) {
            wanted.add(Dialect.Extension.FAULT_FLAG);
        }
        if (isPocl() && info.kind() == DeviceKind.CPU) {
            wanted.add(Dialect.Extension.CHECKS_IN_PLACE);
        }
        // The fault is in its compiler, whatever kind of device it says that it has.
        if (isPocl()) {
            wanted.add(Dialect.Extension.ONE_BARRIER);
        }
        return new Dialect(
                ImageFormat.OPENCL_SOURCE, false, lacks, info.limits().maxSharedBytes(), wanted);
    }

    String platformVersion() {
        return driver.lines().findFirst().orElse("");
    }

    boolean isPocl() {
        return driver.toLowerCase(Locale.ROOT).contains("pocl");
    }

    /** PoCL's CPU devices start each command as it comes, and Oclgrind's flush runs the whole queue on the caller. */
    boolean needsFlushToStart() {
        return !(isPocl() && info.kind() == DeviceKind.CPU) && !isOclgrind();
    }

    private boolean isOclgrind() {
        return driver.contains("Oclgrind");
    }

    // A simulator claims to be every kind at once, and must not be picked as a GPU.
    private static DeviceKind kindOf(long type) {
        long kind = type & ~CL.CL_DEVICE_TYPE_DEFAULT;
        if (kind == CL.CL_DEVICE_TYPE_GPU) {
            return DeviceKind.GPU;
        }
        return kind == CL.CL_DEVICE_TYPE_CPU ? DeviceKind.CPU : DeviceKind.ACCELERATOR;
    }

    private static Optional<UUID> uuidOf(InfoReader device) {
        if (!device.text(CL.CL_DEVICE_EXTENSIONS).contains("cl_khr_device_uuid")) {
            return Optional.empty();
        }
        ByteBuffer bytes = device.bytes(CL_DEVICE_UUID_KHR).order(ByteOrder.BIG_ENDIAN);
        return Optional.of(new UUID(bytes.getLong(), bytes.getLong())).filter(uuid -> !uuid.equals(new UUID(0, 0)));
    }

    private static DeviceLimits limitsOf(InfoReader device) {
        long maxBlockThreads = device.number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE);
        // OpenCL bounds only the items, by the device's size_t, but drivers count groups in 32 bits.
        long maxBlocks = device.number(CL.CL_DEVICE_ADDRESS_BITS) == Integer.SIZE
                ? MAX_UNSIGNED_INT / maxBlockThreads
                : MAX_UNSIGNED_INT;
        return new DeviceLimits(
                Math.clamp(maxBlockThreads, 1, Integer.MAX_VALUE),
                device.extent(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES),
                new Extent(maxBlocks, maxBlocks, maxBlocks),
                MAX_UNSIGNED_INT,
                Long.MAX_VALUE,
                device.number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
                device.number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                Math.max(1, (int) device.number(CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE));
    }
}
