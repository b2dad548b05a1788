package org.joffload;

/** What sort of processor a device is. */
public enum DeviceKind {
    /** A graphics processor. */
    GPU,
    /** The CPU, driven by JOffload itself: OpenMP's host device. */
    HOST,
    /** A CPU behind a vendor's driver. */
    CPU,
    /** Anything else, such as an FPGA or a simulator. */
    ACCELERATOR
}
