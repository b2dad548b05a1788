import org.jspecify.annotations.NullMarked;

/** The OpenCL back end, for any driver of version 1.2 or later. */
@NullMarked
@SuppressWarnings("requires-automatic") // JOCL has no module descriptor.
module org.joffload.plugin.opencl {
    requires jocl;
    requires org.joffload;
    requires org.joffload.plugin.common;
    requires static org.jspecify;

    provides org.joffload.spi.PluginProvider with
            org.joffload.plugin.opencl.OpenClProvider;
}
